package io.flinkdelta.system.fuzz;

import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.flink.table.types.logical.RowType;

/** Two bytes of cardinality and a bitmap: inline, in a file with the right checksum, and taken for a whole file. */
final class DeletionVectorParser implements Parser {
    private static final int ROWS = 5000;

    private Path folder;
    private ScanSpec spec;
    private long fileSize;

    @Override
    public List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (byte[] file : Parser.fixtures(".*/deletion_vector_.*\\.bin")) {
            byte[] bitmap =
                    Arrays.copyOfRange(file, 5, 5 + ByteBuffer.wrap(file).getInt(1));
            // The first container's cardinality, less one, which is where it is unless the bitmap has runs.
            seeds.add(seed(
                    1 + ByteBuffer.wrap(bitmap).order(ByteOrder.LITTLE_ENDIAN).getShort(26), bitmap));
        }
        for (long[] rows : List.of(
                LongStream.range(10, 900).toArray(),
                LongStream.range(0, ROWS).filter(row -> row % 7 > 0).toArray(),
                new long[] {3, 1L << 33})) {
            seeds.add(seed(rows.length, DeletionVectors.bitmap(rows)));
        }
        return seeds;
    }

    private static byte[] seed(int cardinality, byte[] bitmap) {
        return ByteBuffer.allocate(2 + bitmap.length)
                .putShort((short) cardinality)
                .put(bitmap)
                .array();
    }

    @Override
    public void parse(byte[] input, Path scratch) throws IOException {
        if (input.length < 8) {
            return;
        }
        if (!Files.exists(scratch.resolve("data"))) {
            TestTable.create(scratch).writeIds("data", 0, ROWS);
        }
        if (!scratch.equals(folder)) {
            folder = scratch;
            fileSize = Files.size(scratch.resolve("data"));
            spec = Scans.spec(scratch, RowType.of(), Map.of(), List.of());
        }
        int cardinality = ByteBuffer.wrap(input).getChar();
        byte[] bitmap = Arrays.copyOfRange(input, 2, input.length);
        if (input.length % 8 == 7) {
            Parser.write(scratch.resolve("vector"), input);
            int size = ByteBuffer.wrap(input).getInt(1) & Integer.MAX_VALUE;
            read(new DeletionVector("p", "vector", null, size, cardinality));
        }
        Parser.write(scratch.resolve("vector"), DeletionVectors.file(bitmap));
        read(new DeletionVector("p", "vector", 1, bitmap.length, cardinality));
        read(new DeletionVector("i", DeletionVectors.z85(bitmap), null, bitmap.length, cardinality));
    }

    private void read(DeletionVector vector) throws IOException {
        ScanFile file = new ScanFile(
                "data", fileSize, 0, List.of(), vector, null, null, null, FileChange.NONE, null, EventTimeSpec.UNKNOWN);
        RowBatch batch = new RowBatch(spec.snapshot().binding(), ScanFilter.NONE);
        int rows = 0;
        try (ReadContext context = new ReadContext(spec, ReadCounters.unreported());
                SliceReader reader = new SliceReader(context, spec.snapshot(), FileSlice.whole(file), 0)) {
            while (reader.read(batch)) {
                rows += batch.size();
            }
        }
        if (rows != ROWS - vector.cardinality()) {
            throw new AssertionError("%d rows are left by a vector of %d".formatted(rows, vector.cardinality()));
        }
    }
}
