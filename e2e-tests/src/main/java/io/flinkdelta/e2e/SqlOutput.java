package io.flinkdelta.e2e;

import java.util.regex.Pattern;

/** Reads what the SQL client prints. */
final class SqlOutput {
    private static final Pattern COLOURS = Pattern.compile("\u001B\\[[0-9;]*m");

    private SqlOutput() {}

    static String plain(String line) {
        return COLOURS.matcher(line).replaceAll("");
    }

    /** A row that holds the same words begins with a bar. */
    static boolean isError(String line) {
        return plain(line).matches("[^|]*\\[ERROR] Could not execute SQL statement.*");
    }
}
