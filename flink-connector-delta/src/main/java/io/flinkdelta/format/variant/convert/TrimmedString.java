package io.flinkdelta.format.variant.convert;

import io.flinkdelta.format.variant.binary.ValueCursor;

/** The part of a string that may spell a value: as in SQL's CAST, blanks around it do not count. */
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

    /** Whether it is the word, which is given in lower case, in any letter case. */
    static boolean equalsIgnoreCase(ValueCursor string, String word) {
        int start = start(string);
        boolean matches = end(string) - start == word.length();
        for (int i = 0; matches && i < word.length(); i++) {
            matches = Character.toLowerCase((char) string.data()[start + i]) == word.charAt(i);
        }
        return matches;
    }
}
