package io.flinkdelta.flink.source.reader;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.spec.ScanPushdowns;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.SkippingMode;
import io.flinkdelta.flink.source.runtime.InterruptibleWork;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsAddition;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaSplitReaderTest {
    @TempDir
    Path folder;

    /** Otherwise a job could not be cancelled until some row passes its filter. */
    @Test
    void aWakeUpEndsAFetchThatFindsNoRow() throws IOException {
        TestTable table = TestTable.create(folder);
        table.commit(table.addIds("f", 0, 3000));
        RowType ddl = (RowType) Scans.type("ROW<id BIGINT>");
        ScanSpec all = Scans.spec(folder, ddl, Map.of(), List.of(List.of(0), List.of(0)));
        Predicate isLast = new Predicate.In(0, List.of(new Constant.OfLong(2999)));
        ScanPushdowns lastRow = new ScanPushdowns(
                new ScanFilter(1, isLast, 1, isLast, null), SkippingMode.OFF, ScanPushdowns.NO_LIMIT, List.of());
        DeltaSplitReader fetcher = new DeltaSplitReader(
                new ScanSpec(
                        all.table(), all.snapshot(), ZoneOffset.UTC, all.splitSize(), false, lastRow, null, null, null),
                ReadCounters.register(UnregisteredMetricsGroup.createOperatorMetricGroup()),
                new InterruptibleWork());
        fetcher.handleSplitsChanges(new SplitsAddition<>(List.of(Scans.split(7, all.snapshot(), Scans.files(all), 0))));

        fetcher.wakeUp();
        var woken = fetcher.fetch();

        assertThat(woken.nextSplit()).isNull();
        assertThat(woken.finishedSplits()).isEmpty();
        assertThat(fetcher.fetch().nextRecordFromSplit().row().getLong(0)).isEqualTo(2999);
        assertThat(fetcher.fetch().finishedSplits()).containsExactly("7");
    }
}
