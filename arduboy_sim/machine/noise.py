"""What the ADC reads on a pin that is not driven, so that host mode can seed as firmware does."""

_MASK = 2**64 - 1


def adc_noise(seed: int, conversion: int) -> int:
    """The 10-bit result of a conversion, counted from 0 at power-on. This is SplitMix64, as in adc.c."""
    bits = (seed + (conversion + 1) * 0x9E3779B97F4A7C15) & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits >> 54
