"""Plays a cart as firmware and in host mode at once, to find its bugs and the shortest way to each."""
