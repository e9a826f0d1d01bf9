// Plays one CodinGame game after another in one JVM. The arguments are the referee's class path.
// The host talks to the kit itself; this only begins each game, at the line [[NEW_GAME] 0].

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The entry point. */
public final class Driver {
    private static final String KIT = "com.codingame.gameengine.core.";
    private static final String NEW_GAME = "[[NEW_GAME] 0]";
    /** Libraries that keep nothing of a game. They are loaded once, and so stay compiled. */
    private static final List<String> LIBRARIES = List.of(
        "com.google.", "jakarta.", "javax.", "kotlin.", "org.aopalliance.", "org.apache.",
        "org.objectweb.", "org.slf4j.", "scala.");
    /** The classes of old games are collected this often, since little else fills the heap. */
    private static final int GAMES_PER_COLLECTION = 20;

    private Driver() {
    }

    /** Plays until the input ends, or a game fails. */
    public static void main(String[] classPath) throws IOException {
        InputStream in = new FilterInputStream(System.in) {
            @Override
            public void close() {
                // The kit closes its input after each game.
            }
        };
        PrintStream out =
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);

        URL[] urls = new URL[classPath.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(classPath[i]).toURI().toURL();
        }
        ClassLoader libraries = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
        try {
            try (GameLoader loader = new GameLoader(urls, libraries)) {
                loader.loadClass(KIT + "RefereeMain").getMethods();
                Field grace = field(loader, "GameManager", "SOFT_TIMELIMIT_EXTRA");
                out.println("[[READY] 1]\n" + (grace == null ? 0 : grace.getInt(null)));
            }
            for (int games = 1; awaitNewGame(in); games++) {
                play(new GameLoader(urls, libraries), in, out);
                if (games % GAMES_PER_COLLECTION == 0) {
                    System.gc();
                }
            }
        } catch (InvocationTargetException failure) {
            fail(failure.getCause(), out);
        } catch (ReflectiveOperationException | LinkageError failure) {
            fail(failure, out);
        }
    }

    private static void play(GameLoader game, InputStream in, PrintStream out)
        throws IOException, ReflectiveOperationException {
        try (GameLoader loader = game) {
            Thread.currentThread().setContextClassLoader(loader);
            Field inProduction = field(loader, "RefereeMain", "inProduction");
            if (inProduction != null) {
                inProduction.setBoolean(null, true);
            }
            loader.loadClass(KIT + "RefereeMain")
                .getMethod("start", InputStream.class, PrintStream.class)
                .invoke(null, in, out);
        }
    }

    /** A static field that only some versions of the kit have, or null. */
    private static Field field(ClassLoader loader, String owner, String name) {
        try {
            Field field = loader.loadClass(KIT + owner).getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (ClassNotFoundException | NoSuchFieldException absent) {
            return null;
        }
    }

    /** Passes over what the last game left unread. False once the input has ended. */
    private static boolean awaitNewGame(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            if (next != '\n') {
                line.append((char) next);
            } else if (NEW_GAME.contentEquals(line)) {
                return true;
            } else {
                line.setLength(0);
            }
        }
        return false;
    }

    private static void fail(Throwable failure, PrintStream out) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        String[] lines = trace.toString().split("\\R");
        out.println("[[FAIL] " + lines.length + "]\n" + String.join("\n", lines));
    }

    /** Loads the game and the kit anew, so that no static field outlives a game. */
    private static final class GameLoader extends URLClassLoader {
        private final ClassLoader libraries;

        GameLoader(URL[] urls, ClassLoader libraries) {
            super(urls, ClassLoader.getPlatformClassLoader());
            this.libraries = libraries;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            boolean isShared = LIBRARIES.stream().anyMatch(name::startsWith);
            return isShared ? libraries.loadClass(name) : super.findClass(name);
        }
    }
}
