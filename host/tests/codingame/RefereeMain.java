// A stand-in for a CodinGame game and its kit, which speaks their protocol.
//
// Each seat is asked three times for two numbers, and scores their sum. The parameter `kit` is
// the version to imitate, as 400, 460 or 477.

package com.codingame.gameengine.core;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Scanner;

public class RefereeMain {
    /** It would show in the inputs if it outlived a game. */
    private static int games;

    private final Scanner in;
    private final PrintStream out;
    private final Properties parameters = new Properties();
    private final List<String> summary = new ArrayList<>();
    private final int[] scores = new int[2];
    private final int[] timesOver = new int[2];
    private int kit;
    private boolean isMonitoring;

    private RefereeMain(InputStream in, PrintStream out) {
        this.in = new Scanner(in);
        this.out = out;
    }

    public static void start(InputStream in, PrintStream out) throws IOException {
        games++;
        new RefereeMain(in, out).play();
        in.close();
    }

    private void play() throws IOException {
        for (String line : read("INIT")) {
            parameters.load(new StringReader(line));
        }
        kit = Integer.parseInt(parameters.getProperty("kit", "400"));
        System.out.println("a debugging line");
        int league = Integer.getInteger("league.level");
        if (league > 2) {
            write("FAIL", "java.lang.NullPointerException", "\tat Referee.init");
            throw new NullPointerException();
        }
        if (parameters.containsKey("needs")) {
            throw new NoClassDefFoundError(parameters.getProperty("needs"));
        }
        boolean goesOn = !parameters.containsKey("abort");
        for (int turn = 0; turn < 3 && goesOn; turn++) {
            String opening = String.join(" ", "league", "" + league, "game", "" + games, "seed",
                parameters.getProperty("seed"), parameters.getProperty("motto", "-"));
            String[] input = turn == 0 ? new String[] {opening, "turn 0"} : new String[] {"turn " + turn};
            goesOn = judge(0, ask(0, 2, turn, input)) & judge(1, ask(1, 2, turn, input));
            ask(0, 0, turn);
        }
        write("SUMMARY", summary.toArray(new String[0]));
        write("SCORES", "0 " + scores[0], "1 " + scores[1]);
    }

    /** The answer, or null for a timeout. */
    private List<String> ask(int seat, int lines, int turn, String... input) {
        read("GET_GAME_INFO");
        write("VIEW", "KEY_FRAME", "[[not a header] 1]");
        if (kit >= 460 && !isMonitoring) {
            write("MONITORING");
            isMonitoring = true;
        }
        write("SUMMARY", summary.toArray(new String[0]));
        summary.clear();
        int time = turn == 0 ? 60000 : Integer.parseInt(parameters.getProperty("ms", "30000"));
        write("NEXT_PLAYER_INPUT", input);
        write("NEXT_PLAYER_INFO", "" + seat, "" + lines, "" + (time + (kit >= 477 ? 20000 : 0)));
        List<String> answer = read("SET_PLAYER_OUTPUT");
        if (answer != null && isMonitoring && Long.parseLong(answer.remove(0)) > time) {
            timesOver[seat]++;
        }
        return timesOver[seat] > 2 ? null : answer;
    }

    private boolean judge(int seat, List<String> answer) {
        if (answer != null && answer.size() == 2 && String.join("", answer).matches("[0-9]+")) {
            answer.forEach(number -> scores[seat] += Integer.parseInt(number));
            summary.add("$" + seat + " has " + scores[seat]);
            return true;
        }
        summary.add("¤RED¤$" + seat + (answer == null ? " is late" : " said " + answer) + "§RED§");
        scores[seat] = -1;
        return false;
    }

    private List<String> read(String name) {
        String header = in.nextLine();
        if (header.equals("[[SET_PLAYER_TIMEOUT] 0]")) {
            return null;
        }
        int count = Integer.parseInt(header.replace("[[" + name + "] ", "").replace("]", ""));
        List<String> lines = new ArrayList<>();
        while (lines.size() < count) {
            lines.add(in.nextLine());
        }
        return lines;
    }

    private void write(String name, String... lines) {
        out.println("[[" + name + "] " + lines.length + "]");
        for (String line : lines) {
            out.println(line);
        }
    }
}
