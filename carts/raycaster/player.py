"""Walking, strafing, turning, and being bitten."""

from typing import Final

from arduboy_sim.sdk import Button, buttons, i8, melody, raycast, sound, u8, u16

from . import world

FULL_HEALTH: Final = 5
HURT_TICKS: Final = 30  # during which no second bite counts

# A step is the camera's direction over this, which makes 3.75 cells a second.
STEP_DIVISOR: Final = 4
# Turning starts slowly, for aiming, and gains an angle unit a tick this often.
TICKS_TO_SPEED_UP: Final = 4
FASTEST_TURN: Final = 4
LONGEST_PAUSE_TICKS: Final = 2  # that does not end a turn: a mouse turns by a stream of taps

BITE: Final = melody("G3:3 C#3 G2:6")

camera: Final = raycast.Camera()
angle: u16 = 0
health: u8 = FULL_HEALTH
hurt_ticks: u8 = 0
stride: u8 = 0  # counts the ticks spent walking
strafe: i8 = 0  # -1 left, 1 right
turning_ticks: u8 = 0
pause_ticks: u8 = 0


def reset() -> None:
    global angle, health, hurt_ticks
    camera.x = world.middle_of(world.SCENE.start_x)
    camera.y = world.middle_of(world.SCENE.start_y)
    angle = world.SCENE.heading
    raycast.face(camera, angle)
    health, hurt_ticks = FULL_HEALTH, 0


def update() -> None:
    global strafe
    if not buttons.held(Button.B):
        strafe = 0
        turn(buttons.horizontal())
    elif buttons.held(Button.LEFT | Button.RIGHT):
        # A keyboard can strafe one way and turn the other, to circle a target.
        if strafe == 0:
            strafe = -1 if buttons.just_pressed(Button.LEFT) else 1
        turn(-strafe)
    else:
        strafe = buttons.horizontal()
        turn(0)
    walk(-buttons.vertical())


def turn(way: i8) -> None:
    global angle, turning_ticks, pause_ticks
    if way == 0:
        if pause_ticks < LONGEST_PAUSE_TICKS:
            pause_ticks += 1
        else:
            turning_ticks = 0
        return
    pause_ticks = 0
    speed = 1 + turning_ticks // TICKS_TO_SPEED_UP
    if speed < FASTEST_TURN:
        turning_ticks += 1
    angle = (angle + way * speed) % raycast.TURN
    raycast.face(camera, angle)


def walk(forwards: i8) -> None:
    global stride
    if forwards == 0 and strafe == 0:
        return
    stride = u8(stride + 1)
    step_x, step_y = camera.direction_x // STEP_DIVISOR, camera.direction_y // STEP_DIVISOR
    if strafe != 0:  # which also keeps a diagonal walk from being faster
        step_x, step_y = step_x - step_x // 4, step_y - step_y // 4
    east, south = forwards * step_x - strafe * step_y, forwards * step_y + strafe * step_x
    camera.x, camera.y = world.slide(camera.x, camera.y, east, south)


def suffer_bite() -> None:
    global health, hurt_ticks
    if hurt_ticks == 0:
        health -= 1
        hurt_ticks = HURT_TICKS
        sound.play(BITE)


def recover() -> None:
    global hurt_ticks
    if hurt_ticks > 0:
        hurt_ticks -= 1
