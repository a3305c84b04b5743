package io.flinkdelta.format.variant.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.format.variant.binary.ValueCursor;

/** Reads a string value without its leading and trailing spaces, as SQL's CAST does. */
final class TrimmedString {
    private TrimmedString() {}

    static int start(ValueCursor string) {
        int start = string.start();
        while (start < string.end() && string.data()[start] == ' ') {
            start++;
        }
        return start;
    }

    static int end(ValueCursor string) {
        int start = start(string);
        int end = string.end();
        while (end > start && string.data()[end - 1] == ' ') {
            end--;
        }
        return end;
    }

    /** Returns the text as Spark's casts trim it, which also drop control characters. */
    static String withoutControls(ValueCursor string) {
        return new String(string.data(), string.start(), string.end() - string.start(), UTF_8).trim();
    }

    /** The word must be in lower case. */
    static boolean equalsIgnoreCase(ValueCursor string, String word) {
        int start = start(string);
        boolean matches = end(string) - start == word.length();
        for (int i = 0; matches && i < word.length(); i++) {
            matches = Character.toLowerCase((char) string.data()[start + i]) == word.charAt(i);
        }
        return matches;
    }
}
