package io.flinkdelta.benchmark;

import io.airlift.compress.snappy.SnappyDecompressor;
import io.flinkdelta.format.parquet.encoding.ByteCursor;
import io.flinkdelta.format.parquet.encoding.SnappyDecoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.table.data.GenericRowData;
import org.xerial.snappy.Snappy;

/** Compares Snappy decoders on plain pages of line items. Google's implementation has compressed them. */
final class SnappyPages {
    private static final int ROWS_PER_PAGE = 20_000;

    private final List<byte[]> pages = new ArrayList<>();
    private final byte[] output = new byte[1 << 20];
    private long bytes;

    private interface Decoder {
        int decode(byte[] page, int size) throws IOException;
    }

    private SnappyPages(List<GenericRowData> rows, BiConsumer<ByteBuffer, GenericRowData> column) throws IOException {
        for (int first = 0; first + ROWS_PER_PAGE <= rows.size(); first += ROWS_PER_PAGE) {
            ByteBuffer page = ByteBuffer.wrap(output).order(ByteOrder.LITTLE_ENDIAN);
            rows.subList(first, first + ROWS_PER_PAGE).forEach(row -> column.accept(page, row));
            pages.add(Snappy.compress(Arrays.copyOf(output, page.position())));
            bytes += page.position();
        }
    }

    static void print() throws Exception {
        List<GenericRowData> rows = Tpch.lineItems(0, TpchTable.FILES);
        System.out.println("\n| Snappy pages | the connector, ms | snappy-java | aircompressor |\n|---|--:|--:|--:|");
        new SnappyPages(
                        rows,
                        (page, row) -> page.putLong(row.getDecimal(5, 15, 2).toUnscaledLong()))
                .print("prices");
        new SnappyPages(
                        rows,
                        (page, row) -> page.putInt(row.getString(15).toBytes().length)
                                .put(row.getString(15).toBytes()))
                .print("remarks");
    }

    private void print(String name) throws Exception {
        double[] millis = Harness.inTurns(
                51,
                trial((page, size) -> SnappyDecoder.decompress(new ByteCursor(page, 0, page.length), output, size)),
                trial((page, size) -> Snappy.uncompress(page, 0, page.length, output, 0)),
                trial((page, size) -> new SnappyDecompressor().decompress(page, 0, page.length, output, 0, size)));
        Harness.printRow("| %s | %.1f | %.2f | %.2f |", name, millis[0], millis[1] / millis[0], millis[2] / millis[0]);
    }

    private Harness.Trial trial(Decoder decoder) {
        return () -> Harness.millis(() -> {
            long written = 0;
            for (byte[] page : pages) {
                written += decoder.decode(page, Snappy.uncompressedLength(page));
            }
            Harness.check(written, bytes);
        });
    }
}
