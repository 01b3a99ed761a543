"""Drives the emulated Dobot and SO-101 with clients that other people wrote for the real machines.

    scripts/test witnesses    # installs them, and runs: witnesses.py target/debug/taprig

Each client talks to `taprig virtual-rig` over its pseudo-terminal. A failed check exits with an error.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pydobot
import scservo_sdk

TORQUE, GOAL, POSITION = 40, 42, 56
SERVO_IDS = range(1, 7)


class Rig:
    """A running `taprig virtual-rig`."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self._requests, self._results = process.stdin, process.stdout
        rig_file = Path(json.loads(self._results.readline())["rig"])
        self.machine: dict[str, Any] = tomllib.loads(rig_file.read_text())["machine"]

    def truth(self) -> Any:
        print("truth", file=self._requests, flush=True)
        return json.loads(self._results.readline())


@contextmanager
def virtual_rig(taprig: str, machine: str) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            taprig,
            "virtual-rig",
            "--json",
            "--app",
            "none",
            "--machine",
            machine,
            "--out",
            folder,
        ]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                yield Rig(process)
            finally:
                process.terminate()
                process.communicate()


def check(claim: str, holds: bool) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}")


def eventually(holds: Callable[[], bool], seconds: float = 20) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def witness_dobot(rig: Rig) -> None:
    park, (x, y), floor = (
        rig.machine["park"],
        rig.machine["centre"],
        rig.machine["floor"],
    )
    arm = pydobot.Dobot(rig.machine["port"])
    check("pydobot reads the parked pose", math.dist(arm.pose()[:3], park) < 0.01)
    arm.move_to(x, y, park[2], 0, wait=True)
    check(
        "pydobot waits for a move to end",
        math.dist(arm.pose()[:3], (x, y, park[2])) < 0.01,
    )
    arm.move_to(x, y, floor + 0.5, 0)
    arm.wait(80)
    arm.move_to(x, y, park[2], 0, wait=True)
    arm.close()
    truth = rig.truth()
    check(
        "pydobot's tap registers",
        [touch["registered"] for touch in truth["touches"]] == [True],
    )
    check(
        "and does no harm",
        truth["stylus_lifted"] and not truth["glass_damaged"] and not truth["dragged"],
    )


def retried(request: Callable[[], tuple[Any, ...]]) -> tuple[Any, ...]:
    """Gives the values of a reply. The bus loses one now and then, and the SDK allows only 50 ms."""
    for _ in range(10):
        *values, outcome, status = request()
        if outcome == scservo_sdk.COMM_SUCCESS and status == 0:
            return tuple(values)
    sys.exit("FAILED: a servo does not answer")


def witness_servos(rig: Rig) -> None:
    port = scservo_sdk.PortHandler(rig.machine["port"])
    port.openPort()
    bus = scservo_sdk.sms_sts(port)

    def hold_still(servo: int) -> int:
        check(
            f"servo {servo} is an STS3215", retried(lambda: bus.ping(servo)) == (777,)
        )
        position: int = retried(lambda: bus.ReadPos(servo))[0]
        retried(lambda: bus.write2ByteTxRx(servo, GOAL, position))
        retried(lambda: bus.write1ByteTxRx(servo, TORQUE, 1))
        return position

    goals = [hold_still(servo) for servo in SERVO_IDS]
    check("there is no seventh", bus.ping(7)[1] == scservo_sdk.COMM_RX_TIMEOUT)

    goals[1] -= 300
    retried(lambda: bus.WritePosEx(2, goals[1], 200, 50))
    check(
        "a falling angle has a negative speed",
        eventually(lambda: retried(lambda: bus.ReadSpeed(2)) == (-200,)),
    )
    check(
        "the shoulder arrives",
        eventually(lambda: retried(lambda: bus.ReadPos(2)) == (goals[1],)),
    )
    check("and has lifted the stylus", rig.truth()["stylus_lifted"])

    goals = [goal - 40 for goal in goals]
    reader = scservo_sdk.GroupSyncRead(bus, POSITION, 2)
    for servo, goal in zip(SERVO_IDS, goals, strict=True):
        bus.SyncWritePosEx(servo, goal, 1000, 50)
        reader.addParam(servo)
    bus.groupSyncWrite.txPacket()

    def all_arrived() -> bool:
        answered = reader.txRxPacket() == scservo_sdk.COMM_SUCCESS
        return (
            answered
            and [reader.getData(servo, POSITION, 2) for servo in SERVO_IDS] == goals
        )

    check("a sync read sees a sync write carried out", eventually(all_arrived))
    check("nothing was stored in a servo", rig.truth()["settings_written"] == 0)
    port.closePort()


def main(taprig: str) -> None:
    for machine, witness in [("dobot", witness_dobot), ("so101", witness_servos)]:
        with virtual_rig(taprig, machine) as rig:
            witness(rig)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
