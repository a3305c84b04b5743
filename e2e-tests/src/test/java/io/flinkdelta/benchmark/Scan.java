package io.flinkdelta.benchmark;

import io.flinkdelta.e2e.PathTables;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.read.Batch;
import io.flinkdelta.read.ReadContext;
import io.flinkdelta.read.ReadCounters;
import io.flinkdelta.read.SliceReader;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.Request;
import io.flinkdelta.split.ScanSpec;
import io.flinkdelta.split.Skipping;
import io.flinkdelta.split.Slice;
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
    private final Slice slice;
    private final Batch batch;

    Scan(Layout layout, Operation operation) throws IOException {
        this.operation = operation;
        List<Binding.Output> outputs = IntStream.range(0, operation.fields.size())
                .<Binding.Output>mapToObj(column -> new Binding.FromFile(List.of(column)))
                .toList();
        Binding binding = new Binding(
                new Struct(operation.fields.stream().map(layout::column).toList()), List.of(), outputs);
        Path file = layout.file();
        spec = new ScanSpec(
                PathTables.open(file.getParent()),
                new BoundVersion("events", 0, null, binding),
                ZoneOffset.UTC,
                Long.MAX_VALUE,
                true,
                new Request(operation.filter(), Skipping.FULL, Request.NO_LIMIT, false),
                null,
                null,
                null);
        slice = Slice.whole(new DataFile(
                file.getFileName().toString(),
                Files.size(file),
                0,
                List.of(),
                null,
                null,
                null,
                null,
                Change.NONE,
                null,
                EventTime.UNKNOWN));
        batch = new Batch(binding, spec.request().filter());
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
