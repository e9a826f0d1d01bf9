// The part of a newer kit that tells its grace. It is long here, so that no test is a race.

package com.codingame.gameengine.core;

class GameManager {
    private static final int SOFT_TIMELIMIT_EXTRA = 20000;
}
