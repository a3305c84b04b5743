package io.flinkdelta.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.Metrics;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class DeltaSourceTest {
    private static final Path HISTORY = Tables.named("spark-history");
    private static final String ORDERS =
            Path.of("../examples/orders").toAbsolutePath().toString();

    @TempDir
    Path folder;

    private static StreamExecutionEnvironment environment(RuntimeExecutionMode mode) {
        return StreamExecutionEnvironment.getExecutionEnvironment()
                .setRuntimeMode(mode)
                .setParallelism(2);
    }

    private static <T> List<T> collect(DataStream<T> stream) throws Exception {
        return stream.executeAndCollect(100_000);
    }

    private static List<String> read(DeltaSourceBuilder<Row> builder) throws Exception {
        return collect(environment(RuntimeExecutionMode.STREAMING)
                        .fromSource(builder.build(), WatermarkStrategy.noWatermarks(), "delta"))
                .stream()
                .map(Row::toString)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(
            value = RuntimeExecutionMode.class,
            names = {"BATCH", "STREAMING"})
    @Tag("flink-internals")
    void aSnapshotIsKernels(RuntimeExecutionMode mode) throws Exception {
        DeltaSource<RowData> source =
                DeltaSource.forRowData().path(HISTORY.toString()).version(20).build();

        List<RowData> rows = collect(environment(mode).fromSource(source, WatermarkStrategy.noWatermarks(), "delta"));

        assertThat(rows.stream().map(row -> Values.ofRow(row, source.getRowType())))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(HISTORY, 20));
    }

    @Test
    @Tag("flink-internals")
    void columnsAndFiltersSkipAsInSql() throws Exception {
        DeltaSource<Row> source = DeltaSource.forRows()
                .path(ORDERS)
                .columns("TOTAL", "customer")
                .columnType("customer", DataTypes.ROW(DataTypes.FIELD("city", DataTypes.STRING())))
                .metadataColumns("commit-version")
                .filter("`day` = DATE '2026-03-03' AND UPPER(customer.city) LIKE 'OS_O'")
                .filter(Expressions.$("order_id").isLess(10))
                .build();
        StreamExecutionEnvironment environment = environment(RuntimeExecutionMode.STREAMING);
        CloseableIterator<Row> rows = environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), "delta")
                .collectAsync();

        assertThat(source.getRowType().getFieldNames()).containsExactly("total", "customer", "commit-version");
        environment.execute();
        assertThat(rows).toIterable().singleElement().satisfies(row -> {
            assertThat(row.<Row>getFieldAs("customer").getField("city")).isEqualTo("Oslo");
            assertThat(row.getField("commit-version")).isEqualTo(3L);
            assertThat(row.getField("total")).isInstanceOf(BigDecimal.class);
        });
    }

    @Test
    void aFilterOpensNoOtherFile() throws Exception {
        TestTable table = TestTable.create(folder, "p:string");
        table.commit(
                TestTable.add("a", table.writeIds("a", 0, 2), "'partitionValues':{'p':'it\\u0027s'}"),
                TestTable.add("missing", 1, "'partitionValues':{'p':'other'}"));

        assertThat(read(DeltaSource.forRows()
                        .path(folder.toString())
                        .columns("id")
                        .filter(Expressions.$("p").isEqual("it's"))))
                .containsExactlyInAnyOrder("+I[0]", "+I[1]");
        assertThat(read(DeltaSource.forRows().path(folder.toString()).filter("1 = 2")))
                .isEmpty();
    }

    @Test
    void aCatalogsTableWithItsTypedView() throws Exception {
        Map<String, String> catalog =
                Map.of("type", "delta", "warehouse", Path.of(ORDERS).getParent().toString());

        assertThat(read(DeltaSource.forRows()
                        .catalogTable(catalog, "default", "events$typed")
                        .columns("event_id")
                        .filter("payload.total > 19")))
                .hasSize(1)
                .isEqualTo(read(DeltaSource.forRows()
                        .catalogTable(catalog, "default", "events")
                        .columns("event_id")
                        .filter("variant_get(payload, '$.total', 'decimal(9,2)') > 19")));
        assertThatThrownBy(() -> DeltaSource.forRows()
                        .catalogTable(catalog, "default", "orders")
                        .path(HISTORY.toString())
                        .build())
                .hasMessageContaining("outside the warehouse");
    }

    static Stream<Arguments> mistakes() {
        return Stream.<Map.Entry<UnaryOperator<DeltaSourceBuilder<Row>>, String>>of(
                        Map.entry(source -> source.columns("totl"), "no column `totl`. The nearest are `total`"),
                        Map.entry(source -> source.metadataColumns("version"), "no metadata column 'version'"),
                        Map.entry(source -> source.version(2).startingVersion(1), "contradict each other"),
                        Map.entry(source -> source.option("scan.verison", "1"), "has no option 'scan.verison'"),
                        Map.entry(source -> source.eventTimeColumn("total"), "Name a timestamp"),
                        Map.entry(source -> source.columns("total").eventTimeColumn("placed_at"), "not selected"),
                        Map.entry(
                                source -> source.filter("TRIM(customer.city) = 'Oslo'"),
                                "apply the rest with DataStream.filter"),
                        Map.entry(
                                source -> source.filter("placed_at < NOW()"), "apply the rest with DataStream.filter"),
                        Map.entry(source -> source.continuous().changelog(), "Call addTo"),
                        Map.entry(
                                source -> source.catalogTable(Map.of("warehouse", "../examples"), "default", "order"),
                                "no Delta table default.order"))
                .map(mistake -> Arguments.of(mistake.getKey(), mistake.getValue()));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsNamed(UnaryOperator<DeltaSourceBuilder<Row>> mistake, String message) {
        assertThatThrownBy(
                        () -> mistake.apply(DeltaSource.forRows().path(ORDERS)).build())
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aChangelogEndsAtKernelsRows() throws Exception {
        DataStream<Row> changes = DeltaSource.forRows()
                .path(HISTORY.toString())
                .version(3)
                .endingVersion(29)
                .changelog()
                .primaryKey("id")
                .addTo(environment(RuntimeExecutionMode.STREAMING), WatermarkStrategy.noWatermarks(), "history");

        List<Row> rows = collect(changes);

        assertThat(rows).anyMatch(row -> row.getKind() == RowKind.UPDATE_AFTER);
        assertThat(Sql.Changed.fold(rows.stream()
                        .map(row -> new Sql.Changed(
                                row.getKind(), Arrays.asList(row.getField("id"), row.getField("p"), row.getField("n"))))
                        .toList()))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(HISTORY, 29));
    }

    @Test
    void batchTakesADiffButNoChangelog() throws Exception {
        DeltaSourceBuilder<Row> source = DeltaSource.forRows()
                .path(ORDERS)
                .columns("order_id")
                .startingVersion(3)
                .changelog();

        assertThatThrownBy(() -> collect(source.addTo(
                        environment(RuntimeExecutionMode.BATCH), WatermarkStrategy.noWatermarks(), "orders")))
                .hasStackTraceContaining("needs the streaming runtime");
        source.option("scan.on-change", "diff").metadataColumns("change-type");
        assertThat(collect(source.addTo(
                        environment(RuntimeExecutionMode.BATCH), WatermarkStrategy.noWatermarks(), "orders")))
                .map(Row::toString)
                .containsExactlyInAnyOrder("+I[3, delete]", "+I[10, delete]");
    }

    /** Emits each record's distance from the watermark, in milliseconds. It is positive unless the record is late. */
    private static final class Lateness extends ProcessFunction<Row, Long> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(Row row, ProcessFunction<Row, Long>.Context context, Collector<Long> output) {
            assertThat(context.timestamp())
                    .isEqualTo(row.<Instant>getFieldAs("ts").toEpochMilli());
            long watermark = context.timerService().currentWatermark();
            output.collect(watermark == Long.MIN_VALUE ? Long.MAX_VALUE : context.timestamp() - watermark);
        }
    }

    private static final class AfterEachRow implements WatermarkGenerator<Row> {
        @Override
        public void onEvent(Row row, long time, WatermarkOutput output) {
            output.emitWatermark(new Watermark(time - 1));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    /** The log has the files in no order of time, and the strategy would emit a watermark after every row. */
    @ParameterizedTest
    @CsvSource({"true, false", "false, false", "true, true"})
    @Tag("flink-internals")
    void noRowOfABackfillIsLate(boolean namesColumn, boolean isChangelog) throws Exception {
        EventTable events = new EventTable(folder);
        events.table()
                .commit(events.add(400, 500), events.add(0, 100), events.add(600, 700), events.add(200, 300))
                .commit(events.add(500, 600), events.add(300, 400));
        DeltaSourceBuilder<Row> source = DeltaSource.forRows()
                .path(folder.toString())
                .version(1)
                .endingVersion(2)
                .option("scan.split.target-size", "1 kb")
                .option("scan.rate-limit.rows-per-second", "1000");
        if (namesColumn) {
            source.eventTimeColumn("ts");
        }
        if (isChangelog) {
            source.changelog();
        }
        WatermarkStrategy<Row> watermarks = WatermarkStrategy.<Row>forGenerator(context -> new AfterEachRow())
                .withTimestampAssigner(
                        (row, unused) -> row.<Instant>getFieldAs("ts").toEpochMilli());

        List<Long> distances = collect(
                source.addTo(environment(RuntimeExecutionMode.STREAMING).setParallelism(1), watermarks, "events")
                        .process(new Lateness()));

        assertThat(distances).hasSize(600).allMatch(distance -> distance > 0);
        assertThat(distances.stream().anyMatch(distance -> distance < Long.MAX_VALUE))
                .as("the watermark moves during the backfill")
                .isEqualTo(namesColumn);
    }

    @Test
    void aContinuousSourceFiresWindowsAndResumesFromASavepoint() throws Exception {
        EventTable events = new EventTable(folder.resolve("t"));
        events.table().commit(events.add(60, 125), events.add(0, 60));
        Configuration settings = new Configuration();
        StreamExecutionEnvironment first = StreamExecutionEnvironment.getExecutionEnvironment(settings);
        CloseableIterator<Long> counts = countMinutes(first, events);
        JobClient job = first.executeAsync();
        assertThat(List.of(counts.next(), counts.next())).containsExactly(60L, 60L);

        String savepoint = job.stopWithSavepoint(
                        false, folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        events.table().commit(events.add(125, 185));
        settings.setString("execution.state-recovery.path", savepoint);
        settings.setString("execution.state-recovery.ignore-unclaimed-state", "true");
        StreamExecutionEnvironment second = StreamExecutionEnvironment.getExecutionEnvironment(settings);
        CloseableIterator<Long> later = countMinutes(second, events);
        second.executeAsync();

        assertThat(later.next()).isEqualTo(60L);
    }

    /** Follows a table with a strategy to which the test has added a setting. */
    private static DataStream<Row> follow(
            StreamExecutionEnvironment environment,
            EventTable events,
            String onChange,
            UnaryOperator<WatermarkStrategy<Row>> setting) {
        WatermarkStrategy<Row> watermarks = WatermarkStrategy.<Row>forMonotonousTimestamps()
                .withTimestampAssigner(
                        (row, unused) -> row.<Instant>getFieldAs("ts").toEpochMilli());
        Path root = events.table().root();
        return DeltaSource.forRows()
                .path(root.toString())
                .continuous()
                .pollInterval(Duration.ofMillis(10))
                .option("scan.on-change", onChange)
                .addTo(
                        environment,
                        setting.apply(watermarks),
                        root.getFileName().toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "changelog"})
    @Tag("flink-internals")
    void anIdleTableHoldsNoWindowBack(String onChange) throws Exception {
        EventTable busy = new EventTable(folder.resolve("busy"));
        EventTable empty = new EventTable(folder.resolve("empty"));
        busy.table().commit(busy.add(0, 125));
        StreamExecutionEnvironment environment = environment(RuntimeExecutionMode.STREAMING);

        try (CloseableIterator<Long> counts = follow(environment, busy, onChange, strategy -> strategy)
                .union(follow(environment, empty, onChange, strategy -> strategy.withIdleness(Duration.ofMillis(200))))
                .map(row -> 1L)
                .windowAll(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                .reduce(Long::sum)
                .executeAndCollect()) {
            assertThat(List.of(counts.next(), counts.next())).containsExactly(60L, 60L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail", "changelog"})
    void alignmentHoldsATableBackUntilTheOtherCatchesUp(String onChange) throws Exception {
        EventTable ahead = new EventTable(folder.resolve("ahead"));
        EventTable behind = new EventTable(folder.resolve("behind"));
        ahead.table().commit(ahead.add(3600, 3601));
        behind.table().commit(behind.add(0, 1));
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment(
                        Configuration.fromMap(Map.of("pipeline.watermark-alignment.buffer-size", "0")))
                .setParallelism(1);
        UnaryOperator<WatermarkStrategy<Row>> aligned =
                strategy -> strategy.withWatermarkAlignment("g", Duration.ofMinutes(1), Duration.ofMillis(20));

        try (CloseableIterator<Long> seconds = follow(environment, ahead, onChange, aligned)
                .union(follow(environment, behind, onChange, aligned))
                .map(row -> row.<Long>getFieldAs("id") - EventTable.BASE)
                .collectAsync()) {
            JobID job = environment.executeAsync().getJobID();
            assertThat(List.of(seconds.next(), seconds.next())).containsExactlyInAnyOrder(0L, 3600L);
            Await.until(() -> Metrics.values(job, "watermarkAlignmentDrift").contains((3600 - 60) * 1000L));

            ahead.table().commit(ahead.add(7200, 7201));
            Await.until(() -> Metrics.values(job, "pendingFiles").contains(1L));
            behind.table().commit(behind.add(1, 2));
            assertThat(seconds.next()).isEqualTo(1L);

            behind.table().commit(behind.add(3601, 3602));
            assertThat(List.of(seconds.next(), seconds.next())).containsExactlyInAnyOrder(3601L, 7200L);
        }
    }

    private static CloseableIterator<Long> countMinutes(StreamExecutionEnvironment environment, EventTable events) {
        DeltaSource<RowData> source = DeltaSource.forRowData()
                .path(events.table().root().toString())
                .continuous()
                .pollInterval(Duration.ofMillis(50))
                .build();
        WatermarkStrategy<RowData> watermarks = WatermarkStrategy.<RowData>forBoundedOutOfOrderness(
                        Duration.ofSeconds(1))
                .withTimestampAssigner((row, unused) -> row.getTimestamp(1, 6).getMillisecond());
        return environment
                .fromSource(source, watermarks, "events")
                .uid("events")
                .map(row -> 1L)
                .windowAll(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                .reduce(Long::sum)
                .uid("minutes")
                .collectAsync();
    }
}
