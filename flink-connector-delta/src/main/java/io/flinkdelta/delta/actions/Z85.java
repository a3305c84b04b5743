package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** The Base85 variant in which the log stores deletion vectors, their file names and the bounds of Variants. */
@Internal
public final class Z85 {
    private static final String ALPHABET =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    private Z85() {}

    /** Decodes each five characters to four big-endian bytes. */
    public static ByteBuffer decode(String text) {
        if (text.length() % 5 != 0) {
            throw new FormatException("its Z85 text is cut short");
        }
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * 4);
        for (int group = 0; group < text.length(); group += 5) {
            long value = 0;
            for (int i = group; i < group + 5; i++) {
                int digit = ALPHABET.indexOf(text.charAt(i));
                if (digit < 0) {
                    throw new FormatException("its text is not Z85");
                }
                value = value * 85 + digit;
            }
            bytes.putInt((int) value);
        }
        return bytes.flip();
    }

    /** Pads the bytes with zeros to a multiple of four. */
    public static String encode(byte[] bytes) {
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(bytes, (bytes.length + 3) / 4 * 4));
        char[] text = new char[padded.remaining() / 4 * 5];
        for (int group = 0; group < text.length; group += 5) {
            long value = Integer.toUnsignedLong(padded.getInt());
            for (int i = group + 4; i >= group; i--, value /= 85) {
                text[i] = ALPHABET.charAt((int) (value % 85));
            }
        }
        return new String(text);
    }
}
