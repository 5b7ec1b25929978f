"""The targets: floating eyes that sleep until they hear a shot."""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import Array, Struct, i16, i32, load_sprite, melody, random, raycast, sin, sound, u8, u16

from . import player, world

MOST: Final = 8
SHOTS_TO_BURST: Final = 2

# Lengths
HEIGHT: Final = raycast.UNIT * 9 // 16
BODY_RADIUS: Final = raycast.UNIT // 4
EARSHOT: Final = 8 * raycast.UNIT
BITING_RANGE: Final = raycast.UNIT * 15 // 16
ELBOW_ROOM: Final = raycast.UNIT * 3 // 4
FURTHEST: Final = 64 * raycast.UNIT

STEP: Final = raycast.CELL // 50
REELING_TICKS: Final = 20
RETREATING_TICKS: Final = 45
BURSTING_TICKS: Final = 14

# Each is drawn for its size, since a shrunken picture would lose its outline.
NEAR_ART: Final = load_sprite("watcher_32.png", 32, 32)
MIDDLE_ART: Final = load_sprite("watcher_16.png", 16, 16)
FAR_ART: Final = load_sprite("watcher_8.png", 8, 8)

SQUEAL: Final = melody("B6:2 E6 G6:3")
BURST: Final = melody([(pitch, 1) for pitch in (900, 180, 700, 140, 520, 110, 380, 90, 260, 70, 60, 50)])


class Mood(IntEnum):
    """The first four are also frames of the art."""

    ASLEEP = 0
    HUNTING = 1
    REELING = 2
    BURSTING = 3
    RETREATING = 4
    GONE = 5


class Watcher(Struct):
    x: i32
    y: i32
    mood: Mood
    mood_ticks: u8  # until the mood passes
    wounds: u8
    # Lengths from the player: on the map, and as the player faces.
    east: i16
    south: i16
    ahead: i16
    right: i16

    def is_alive(self) -> bool:
        return self.mood != Mood.BURSTING and self.mood != Mood.GONE

    def gap(self) -> u16:
        """To the player, along the map's lines."""
        return abs(self.east) + abs(self.south)

    def feel(self, mood: Mood, ticks: u8) -> None:
        self.mood, self.mood_ticks = mood, ticks

    def locate(self) -> None:
        self.east = length_of(self.x - player.camera.x)
        self.south = length_of(self.y - player.camera.y)
        self.ahead, self.right = raycast.to_view(player.camera, self.east, self.south)

    def drift(self, step: i16) -> None:
        """Towards the player, or away for a negative step."""
        self.x, self.y = world.slide(self.x, self.y, closing(self.east, step), closing(self.south, step))


flock: Final = Array(Watcher, MOST)  # the furthest ahead first
remaining: u8 = 0
clock: u8 = 0


def reset() -> None:
    """Picks spots at random, each as likely as any other and none twice."""
    global remaining
    for watcher in flock:
        watcher.feel(Mood.GONE, 0)
    remaining = 0
    for spot in range(world.SCENE.spot_count):
        if random.below(world.SCENE.spot_count - spot) < MOST - remaining:
            watcher = flock[remaining]
            watcher.x = world.middle_of(world.SCENE.spots_x[spot])
            watcher.y = world.middle_of(world.SCENE.spots_y[spot])
            watcher.mood, watcher.wounds = Mood.ASLEEP, 0
            watcher.locate()
            remaining += 1


def update() -> None:
    global clock
    clock = u8(clock + 1)
    for watcher in flock:
        if watcher.mood != Mood.GONE:
            watcher.locate()
            act(watcher)
    for index in range(1, MOST):  # one pass a tick keeps up with how they move
        if flock[index].ahead > flock[index - 1].ahead:
            flock.swap(index, index - 1)


def act(watcher: Watcher) -> None:
    global remaining
    if watcher.mood_ticks > 0:
        watcher.mood_ticks -= 1
        if watcher.mood != Mood.BURSTING:
            watcher.drift(-STEP)
    elif watcher.mood == Mood.BURSTING:
        watcher.mood = Mood.GONE
        remaining -= 1
    elif watcher.mood != Mood.ASLEEP:
        hunt(watcher)


def hunt(watcher: Watcher) -> None:
    watcher.mood = Mood.HUNTING
    # Two bodies with a wall between them are further apart than BITING_RANGE.
    if watcher.gap() < BITING_RANGE:
        player.suffer_bite()
        watcher.feel(Mood.RETREATING, RETREATING_TICKS)
    elif watcher.gap() < 2 * EARSHOT and not must_queue(watcher):
        watcher.drift(STEP)


def must_queue(watcher: Watcher) -> bool:
    """Whether it is on the heels of one that is awake and nearer to the player."""
    for other in flock:
        if (
            other.mood != Mood.ASLEEP
            and other.mood != Mood.GONE
            and abs(other.east - watcher.east) < ELBOW_ROOM
            and abs(other.south - watcher.south) < ELBOW_ROOM
            and other.gap() < watcher.gap()
        ):
            return True
    return False


def take_shot() -> None:
    """Wakes those who hear it, and hits the nearest in the sights that is not behind a wall."""
    nearest = raycast.wall_ahead(world.SCENE, player.camera)
    victim: u8 = MOST
    for index, watcher in enumerate(flock):
        if watcher.mood == Mood.ASLEEP and watcher.gap() < EARSHOT:
            watcher.mood = Mood.HUNTING
        # The shot spreads, so that a far target is no harder to hit than to see.
        in_sights = abs(watcher.right) < BODY_RADIUS + watcher.ahead // 64
        if watcher.is_alive() and in_sights and 0 < watcher.ahead < nearest:
            victim, nearest = index, watcher.ahead
    if victim < MOST:
        wound(flock[victim])


def wound(watcher: Watcher) -> None:
    watcher.wounds += 1
    if watcher.wounds < SHOTS_TO_BURST:
        watcher.feel(Mood.REELING, REELING_TICKS)
        sound.play(SQUEAL)
    else:
        watcher.feel(Mood.BURSTING, BURSTING_TICKS)
        sound.play(BURST)


def draw() -> None:
    bob = sin(clock * 3) // 32
    for watcher in flock:
        if watcher.mood == Mood.GONE:
            continue
        frame = Mood.HUNTING if watcher.mood == Mood.RETREATING else watcher.mood
        height: u8 = HEIGHT
        if watcher.mood == Mood.BURSTING:
            height = HEIGHT + 50 - 4 * watcher.mood_ticks
        art = FAR_ART
        if watcher.ahead < raycast.UNIT * 2:
            art = NEAR_ART
        elif watcher.ahead < raycast.UNIT * 9 // 2:
            art = MIDDLE_ART
        raycast.draw_sprite(art, frame, watcher.ahead, watcher.right, height, drop=bob)


def length_of(difference: i32) -> i16:
    """A difference of positions as a length. Anything further than FURTHEST counts as that far."""
    return max(-FURTHEST, min(difference // (raycast.CELL // raycast.UNIT), FURTHEST))


def closing(offset: i16, step: i16) -> i16:
    """The step that shortens an offset. A small one is left, or the watcher would tremble."""
    if abs(offset) < BODY_RADIUS // 4:
        return 0
    return -step if offset > 0 else step
