package io.flinkdelta.benchmark;

import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.e2e.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** One operation on one file, by the reader alone: from opening the file to the last row, without Flink's runtime. */
final class Scan {
    private final Operation operation;
    private final ScanSpec spec;
    private final FileSlice slice;
    private final RowBatch batch;

    Scan(Layout layout, Operation operation) throws IOException {
        this.operation = operation;
        List<ColumnBinding.Output> outputs = IntStream.range(0, operation.fields.size())
                .<ColumnBinding.Output>mapToObj(column -> new ColumnBinding.FromFile(List.of(column)))
                .toList();
        ColumnBinding binding = new ColumnBinding(
                new Struct(operation.fields.stream().map(layout::column).toList()), List.of(), outputs);
        Path file = layout.file();
        spec = new ScanSpec(
                PathTables.open(file.getParent()),
                new VersionBinding("events", 0, null, binding),
                ZoneOffset.UTC,
                Long.MAX_VALUE,
                true,
                new ScanPushdowns(operation.filter(), SkippingMode.FULL, ScanPushdowns.NO_LIMIT, List.of()),
                null,
                null,
                null);
        slice = FileSlice.whole(new ScanFile(
                file.getFileName().toString(),
                Files.size(file),
                0,
                List.of(),
                null,
                null,
                null,
                null,
                FileChange.NONE,
                null,
                EventTimeSpec.UNKNOWN));
        batch = new RowBatch(binding, spec.pushdowns().filter());
    }

    long read() throws IOException {
        long sum = 0;
        try (SliceReader reader = new SliceReader(
                new ReadContext(spec, ReadCounters.register(UnregisteredMetricsGroup.createOperatorMetricGroup())),
                spec.snapshot(),
                slice,
                0)) {
            while (reader.read(batch)) {
                sum += sumBatch();
            }
        }
        return sum;
    }

    private long sumBatch() {
        long sum = 0;
        for (int n = 0; n < batch.size(); n++) {
            sum += operation.sum(batch.row(n));
        }
        return sum;
    }
}
