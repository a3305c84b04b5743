package io.flinkdelta.testing;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Writes deletion vectors as the protocol describes them. */
public final class DeletionVectors {
    private static final String Z85_DIGITS =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    private DeletionVectors() {}

    public static byte[] bitmap(long... rows) throws IOException {
        Roaring64NavigableMap bitmap = Roaring64NavigableMap.bitmapOf(rows);
        bitmap.runOptimize();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(Integer.reverseBytes(1681511377));
        bitmap.serializePortable(out);
        return bytes.toByteArray();
    }

    /** A file that has one vector, at offset 1. */
    public static byte[] file(byte[] bitmap) {
        CRC32 checksum = new CRC32();
        checksum.update(bitmap);
        return ByteBuffer.allocate(bitmap.length + 9)
                .put((byte) 1)
                .putInt(bitmap.length)
                .put(bitmap)
                .putInt((int) checksum.getValue())
                .array();
    }

    public static String z85(byte[] bytes) {
        ByteBuffer words = ByteBuffer.wrap(Arrays.copyOf(bytes, (bytes.length + 3) / 4 * 4));
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            long word = Integer.toUnsignedLong(words.getInt());
            for (long unit = 85L * 85 * 85 * 85; unit > 0; unit /= 85) {
                text.append(Z85_DIGITS.charAt((int) (word / unit % 85)));
            }
        }
        return text.toString();
    }

    /** The fields of a descriptor. */
    public static String inline(long... rows) throws IOException {
        return "'storageType':'i','pathOrInlineDv':'%s','sizeInBytes':%d,'cardinality':%d"
                .formatted(z85(bitmap(rows)), bitmap(rows).length, rows.length);
    }
}
