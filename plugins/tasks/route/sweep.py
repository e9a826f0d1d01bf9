"""A solver that visits the towns in the order of their angle around the middle."""

import math
import sys


def main() -> None:
    count, _regions, *numbers = (int(word) for word in sys.stdin.read().split())
    xs, ys = numbers[0::2], numbers[1::2]
    middle_x, middle_y = sum(xs) / count, sum(ys) / count

    def angle(town: int) -> float:
        return math.atan2(ys[town] - middle_y, xs[town] - middle_x)

    print(*sorted(range(count), key=angle))


if __name__ == "__main__":
    main()
