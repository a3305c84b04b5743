package io.flinkdelta.e2e;

import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what the SQL client prints. */
final class SqlOutput {
    private static final Pattern COLOURS = Pattern.compile("\u001B\\[[0-9;]*m");

    /** The client's echo of a statement is cut short, and runs into the first line of the outcome. */
    private static final Pattern ECHO =
            Pattern.compile("^(Flink SQL)?> .*?(?=\\+-[-+]+$|\\[(INFO|ERROR)] |Empty set|$)");

    private static final Pattern CHATTER =
            Pattern.compile("|\\[INFO] Execut(e statement succeeded|ing SQL from file)\\."
                    + "|Command history file path: .*|Shutting down the session\\.\\.\\.|done\\."
                    + "|.* org\\.jline\\.utils\\.Log logr|WARNING: Unable to create a system terminal.*");

    private SqlOutput() {}

    /** Returns a line without colours and echo, or nothing if the line is no part of a statement's outcome. */
    static Optional<String> tidy(String line) {
        String text = ECHO.matcher(plain(line)).replaceFirst("");
        return CHATTER.matcher(text).matches() ? Optional.empty() : Optional.of(text);
    }

    static boolean isError(String line) {
        String text = plain(line);
        return !text.startsWith("|") && text.contains("[ERROR] Could not execute SQL statement");
    }

    private static String plain(String line) {
        return COLOURS.matcher(line).replaceAll("");
    }
}
