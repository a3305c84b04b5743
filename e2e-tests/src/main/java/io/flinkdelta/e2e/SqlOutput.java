package io.flinkdelta.e2e;

import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what the SQL client prints. */
final class SqlOutput {
    private static final Pattern COLOURS = Pattern.compile("\u001B\\[[0-9;]*m");
    private static final Pattern PROMPT = Pattern.compile("^(Flink SQL)?> ");
    private static final Pattern SUCCESS =
            Pattern.compile("\\[INFO] Execut(e statement succeeded|ing SQL from file)\\.$");
    private static final Pattern CHATTER =
            Pattern.compile("|Command history file path: .*|Shutting down the session\\.\\.\\.|done\\."
                    + "|.* org\\.jline\\.utils\\.Log logr|WARNING: Unable to create a system terminal.*");

    /** The client does not end its echo of a statement before it prints the outcome. */
    private static final Pattern OUTCOME = Pattern.compile("^([^|+].*?)(\\+-[-+]+|\\[ERROR] .*)$");

    private SqlOutput() {}

    /** A line without colours and prompts; none if it says nothing of the statements. */
    static Optional<String> tidy(String line) {
        String text = PROMPT.matcher(plain(line)).replaceFirst("");
        text = SUCCESS.matcher(text).replaceFirst("");
        return CHATTER.matcher(text).matches()
                ? Optional.empty()
                : Optional.of(OUTCOME.matcher(text).replaceFirst("$1\n$2"));
    }

    static boolean isError(String line) {
        String text = plain(line);
        return !text.startsWith("|") && text.contains("[ERROR] Could not execute SQL statement");
    }

    private static String plain(String line) {
        return COLOURS.matcher(line).replaceAll("");
    }
}
