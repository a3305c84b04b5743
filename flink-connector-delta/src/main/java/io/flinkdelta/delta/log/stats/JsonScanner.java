package io.flinkdelta.delta.log.stats;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds values in JSON text without allocating for the values that it skips. In a skipped value, it only checks that
 * quotes and brackets are closed. Owned by one thread.
 *
 * <p>Its methods throw a {@link FormatException} if the text is malformed.
 */
final class JsonScanner {

    private static final JsonFactory JSON = new JsonFactory();
    private static final int MAX_NUMBER_LENGTH = 1000;
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private byte[] json = new byte[0];
    private int position;
    private int end;

    /** The start of the last name or value, which ends at {@link #tokenEnd}. A string includes its quotes. */
    private int tokenStart;

    private int tokenEnd;
    private boolean hasEscapes;

    void moveTo(byte[] utf8, int start, int length) {
        json = utf8;
        position = start;
        end = start + length;
    }

    boolean isAtObject() {
        return position < end && peek() == '{';
    }

    /** Enters an object and moves to its first field's value. Returns false if the object is empty. */
    boolean firstField() {
        expect('{');
        return !take('}') && name();
    }

    /** Moves from one value of an object to the next, or leaves the object and returns false. */
    boolean nextField() {
        if (take('}')) {
            return false;
        }
        expect(',');
        return name();
    }

    private boolean name() {
        if (peek() != '"') {
            throw malformed();
        }
        skipString();
        expect(':');
        return true;
    }

    /** Whether the current field has this name. */
    boolean nameIs(byte[] utf8) {
        if (hasEscapes) {
            return Arrays.equals(decode().getBytes(UTF_8), utf8);
        }
        return tokenEnd - tokenStart - 2 == utf8.length
                && Arrays.equals(json, tokenStart + 1, tokenEnd - 1, utf8, 0, utf8.length);
    }

    /** Skips a value. Afterwards the getters below return it, and each returns null if the value has another type. */
    void skipValue() {
        byte first = peek();
        if (first == '"') {
            skipString();
        } else if (first == '{' || first == '[') {
            tokenStart = position++;
            skipToEnd();
            tokenEnd = position;
        } else {
            skipLiteral();
        }
    }

    /** Skips the rest of the current object or array. */
    void skipToEnd() {
        int next = position;
        int quotes = 0;
        for (int depth = 1; depth > 0; ) {
            for (; next <= end - Long.BYTES; next += Long.BYTES) {
                long bytes = ByteCursor.longAt(json, next);
                // Square and curly brackets differ only in this bit.
                long folded = bytes | (0x20 * ONES);
                long signs = find(folded, '{') | find(folded, '}') | find(bytes, '\\');
                quotes += Long.bitCount(find(bytes, '"') & (signs - 1) & ~signs);
                if (signs != 0) {
                    next += Long.numberOfTrailingZeros(signs) >>> 3;
                    break;
                }
            }
            if (next >= end) {
                throw malformed();
            }
            int outsideText = 1 - quotes % 2;
            switch (json[next++]) {
                case '"' -> quotes++;
                case '\\' -> next++;
                case '{', '[' -> depth += outsideText;
                case '}', ']' -> depth -= outsideText;
                default -> {}
            }
        }
        position = next;
    }

    /** Skips a number, or a word such as null. */
    private void skipLiteral() {
        int next = position;
        while (next < end && isInWord(json[next])) {
            next++;
        }
        if (next == position) {
            throw malformed();
        }
        tokenStart = position;
        tokenEnd = next;
        position = next;
    }

    private static boolean isInWord(byte b) {
        return isInNumber(b) || (b >= 'a' && b <= 'z');
    }

    private static boolean isInNumber(byte b) {
        return (b >= '0' && b <= '9') || b == '.' || b == '-' || b == '+' || b == 'e' || b == 'E';
    }

    private void skipString() {
        hasEscapes = false;
        int next = findQuoteOrEscape(position + 1);
        while (json[next] != '"') {
            hasEscapes = true;
            next = findQuoteOrEscape(next + 2);
        }
        tokenStart = position;
        tokenEnd = next + 1;
        position = next + 1;
    }

    private int findQuoteOrEscape(int from) {
        int next = from;
        for (; next <= end - Long.BYTES; next += Long.BYTES) {
            long bytes = ByteCursor.longAt(json, next);
            long found = find(bytes, '"') | find(bytes, '\\');
            if (found != 0) {
                return next + (Long.numberOfTrailingZeros(found) >>> 3);
            }
        }
        for (; next < end; next++) {
            if (json[next] == '"' || json[next] == '\\') {
                return next;
            }
        }
        throw malformed();
    }

    /** Sets the high bit of each of the eight bytes that equals the character. */
    private static long find(long bytes, char sign) {
        long differences = bytes ^ (sign * ONES);
        return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
    }

    /** Also returns null for a number that has a fraction or an exponent, or exceeds a long. */
    @Nullable Long integer() {
        boolean isNegative = json[tokenStart] == '-';
        int first = isNegative ? tokenStart + 1 : tokenStart;
        long value = 0;
        try {
            for (int i = first; i < tokenEnd; i++) {
                int digit = json[i] - '0';
                if (digit < 0 || digit > 9) {
                    return null;
                }
                value = Math.addExact(Math.multiplyExact(value, 10), isNegative ? -digit : digit);
            }
        } catch (ArithmeticException tooLarge) {
            return null;
        }
        return first < tokenEnd ? value : null;
    }

    /** Returns the token if it has only the characters of a number. The caller's parser checks the syntax. */
    @Nullable String number() {
        for (int i = tokenStart; i < tokenEnd; i++) {
            if (!isInNumber(json[i]) || i - tokenStart == MAX_NUMBER_LENGTH) {
                return null;
            }
        }
        return new String(json, tokenStart, tokenEnd - tokenStart, US_ASCII);
    }

    @Nullable Boolean bool() {
        return tokenIs(TRUE) ? Boolean.TRUE : tokenIs(FALSE) ? Boolean.FALSE : null;
    }

    private boolean tokenIs(byte[] word) {
        return Arrays.equals(json, tokenStart, tokenEnd, word, 0, word.length);
    }

    @Nullable String text() {
        if (json[tokenStart] != '"') {
            return null;
        }
        boolean isPlain = !hasEscapes;
        for (int i = tokenStart; isPlain && i < tokenEnd; i++) {
            isPlain = json[i] >= ' ';
        }
        return isPlain ? new String(json, tokenStart + 1, tokenEnd - tokenStart - 2, US_ASCII) : decode();
    }

    /** Lets Jackson decode a string that has escapes or non-ASCII characters. */
    private String decode() {
        try (JsonParser parser = JSON.createParser(json, tokenStart, tokenEnd - tokenStart)) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException e) {
            throw malformed();
        }
    }

    /** Returns the next byte that is not whitespace. */
    private byte peek() {
        for (; position < end; position++) {
            byte next = json[position];
            if (next > ' ' || (next != ' ' && next != '\n' && next != '\r' && next != '\t')) {
                return next;
            }
        }
        throw malformed();
    }

    private boolean take(char sign) {
        boolean isThere = peek() == sign;
        position += isThere ? 1 : 0;
        return isThere;
    }

    private void expect(char sign) {
        if (!take(sign)) {
            throw malformed();
        }
    }

    private static FormatException malformed() {
        return new FormatException("the JSON is broken or cut short");
    }
}
