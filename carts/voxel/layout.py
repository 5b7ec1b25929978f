"""Where everything is in the EEPROM. docs/voxel.md has the format."""

from typing import Final

from arduboy_sim.sdk import eeprom

MAGIC: Final = ord("V")
VERSION: Final = 1

JOURNAL_WRITES: Final = 14  # the most bytes that one edit changes
BAG_SLOTS: Final = 9
TABLE_SIZE: Final = 16
RECORD_SIZE: Final = 5

SIGNATURE: Final = eeprom.FIRST_ADDRESS  # MAGIC, VERSION
SEED: Final = SIGNATURE + 2
COMMIT: Final = SEED + 2
JOURNAL: Final = COMMIT + 1
PLAYER_X: Final = JOURNAL + 1 + 3 * JOURNAL_WRITES
PLAYER_Z: Final = PLAYER_X + 2
PLAYER_Y: Final = PLAYER_Z + 2
HOUR: Final = PLAYER_Y + 1
BAG: Final = HOUR + 1
FREE_LIST: Final = BAG + BAG_SLOTS
TABLE: Final = FREE_LIST + 1
POOL: Final = TABLE + TABLE_SIZE
POOL_RECORDS: Final = (eeprom.END_ADDRESS - POOL) // RECORD_SIZE

eeprom.reserve(SIGNATURE, POOL + POOL_RECORDS * RECORD_SIZE - SIGNATURE)
