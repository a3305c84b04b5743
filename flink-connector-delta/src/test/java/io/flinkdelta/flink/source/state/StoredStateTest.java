package io.flinkdelta.flink.source.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.ReplayPosition;
import io.flinkdelta.delta.scan.plan.ChangeSource;
import io.flinkdelta.delta.scan.plan.ListingProgress;
import io.flinkdelta.delta.scan.plan.ScanPosition;
import io.flinkdelta.delta.scan.spec.ColumnBinding;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromMetadata;
import io.flinkdelta.delta.scan.spec.ColumnBinding.FromPartition;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.scan.spec.EventTimeSpec;
import io.flinkdelta.delta.scan.spec.FileChange;
import io.flinkdelta.delta.scan.spec.FileSlice;
import io.flinkdelta.delta.scan.spec.FileSummary;
import io.flinkdelta.delta.scan.spec.FilterFingerprint;
import io.flinkdelta.delta.scan.spec.MetadataColumn;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.ScanFile;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.testing.Scans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The files under {@code src/test/state} hold what each format version wrote. They never change. */
class StoredStateTest {
    private static final Path STORED = Path.of("src/test/state");
    private static final SplitSerializer SPLITS = new SplitSerializer();
    private static final EnumeratorStateSerializer ENUMERATOR = new EnumeratorStateSerializer();

    private static final VersionBinding SNAPSHOT = new VersionBinding(
            "table-id",
            17,
            1_700_000_000_000L,
            new ColumnBinding(
                    Struct.of(
                            new Field("größe", "col-1", 1, Primitive.decimal(38, 10), false),
                            Field.of(
                                    "r",
                                    Struct.of(Field.of(
                                            "m",
                                            new MapOf(
                                                    Primitive.of(TypeKind.STRING),
                                                    new ArrayOf(new Primitive(TypeKind.TIMESTAMP_NTZ, 3, 0), false),
                                                    true)))),
                            Field.of("_row-id", TypeKind.LONG)),
                    List.of(
                            new PartitionColumn(Field.of("day", TypeKind.DATE), Primitive.of(TypeKind.DATE)),
                            new PartitionColumn(Field.of("n", TypeKind.LONG), Primitive.of(TypeKind.SHORT)),
                            new PartitionColumn(Field.of("s", TypeKind.STRING), Primitive.of(TypeKind.STRING))),
                    List.of(
                            new FromFile(List.of(1, 0)),
                            new FromPartition(2),
                            new FromMetadata(MetadataColumn.ROW_ID, 2),
                            new FromMetadata(MetadataColumn.FILE_PATH, null))));

    private static final List<FileSlice> SLICES = List.of(
            new FileSlice(
                    new ScanFile(
                            "a%20b/1.parquet",
                            5_000_000_000L,
                            42,
                            List.of(new Constant.OfInt(19_000), new Constant.OfLong(-5), Constant.utf8("é")),
                            new DeletionVector("u", "ab^-aqEH.-t@S}K{vb[*k^", 4, 40, 6),
                            100L,
                            3L,
                            null,
                            FileChange.NONE,
                            null,
                            EventTimeSpec.UNKNOWN),
                    128,
                    256),
            FileSlice.whole(new ScanFile(
                    "2.parquet",
                    900,
                    43,
                    List.of(Constant.NULL, Constant.NULL, Constant.NULL),
                    null,
                    null,
                    null,
                    null,
                    FileChange.NONE,
                    null,
                    EventTimeSpec.UNKNOWN)));

    private static final VersionBinding FEED =
            new VersionBinding("table-id", 21, 6L, SNAPSHOT.binding().forChangeFiles());

    private static final List<FileSlice> CHANGES = Stream.of(FileChange.INSERT, FileChange.DELETE, FileChange.RECORDED)
            .map(change -> FileSlice.whole(new ScanFile(
                    "c",
                    10,
                    11,
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    change,
                    new DeletionVector("i", "wi5b=", null, 4, 1),
                    -12)))
            .toList();

    private static final DeltaSourceSplit SPLIT = Scans.split(7, SNAPSHOT, SLICES, 12_345);

    private static final ListingProgress REPLAYING = new ListingProgress.Replaying(
            new LogSegment(
                    17,
                    new LogSegment.Checkpoint(
                            10, List.of(new LogSegment.Part("part-1", 11), new LogSegment.Part("part-2", 22))),
                    List.of(new LogSegment.Compaction(12, 15))),
            new ReplayPosition(5, 4096, -77));

    private static EnumeratorState ofSnapshot(
            ListingProgress progress, List<FileSlice> slices, List<DeltaSourceSplit> returned, long nextId) {
        List<PlannedSlice> planned =
                slices.stream().map(slice -> new PlannedSlice(SNAPSHOT, slice)).toList();
        return new EnumeratorState(
                SNAPSHOT,
                new TableIdentity(17, "table-id"),
                ScanPosition.ofSnapshot(17, progress),
                planned,
                returned,
                List.of(),
                nextId,
                null,
                null,
                null,
                17L,
                null);
    }

    /** Its files are of two commits, of which one has another binding. */
    private static EnumeratorState ofStream(ScanPosition position, OnChange onChange, Long impliedEnd) {
        List<PlannedSlice> planned = List.of(
                new PlannedSlice(new VersionBinding("table-id", 20, 5L, SNAPSHOT.binding()), CHANGES.get(0)),
                new PlannedSlice(FEED, CHANGES.get(1)),
                new PlannedSlice(FEED, CHANGES.get(2)));
        return new EnumeratorState(
                SNAPSHOT,
                new TableIdentity(21, "replaced"),
                position,
                planned,
                List.of(Scans.split(3, FEED, CHANGES, 9)),
                List.of(SPLIT),
                4,
                onChange,
                impliedEnd,
                null,
                null,
                null);
    }

    static Stream<Arguments> enumeratorStates() {
        LogSegment segment = ((ListingProgress.Replaying) REPLAYING).segment();
        return Stream.of(
                Arguments.of("not-started", 3, ofSnapshot(new ListingProgress.NotStarted(), List.of(), List.of(), 0)),
                Arguments.of("replaying", 3, ofSnapshot(REPLAYING, SLICES, List.of(SPLIT), 8)),
                Arguments.of("finished", 3, ofSnapshot(new ListingProgress.Finished(), SLICES, List.of(), 9)),
                Arguments.of(
                        "by-time",
                        3,
                        ofSnapshot(new ListingProgress.ByEventTime(segment, -5, 6, 7), SLICES, List.of(), 9)),
                Arguments.of(
                        "in-commit",
                        3,
                        ofStream(
                                new ScanPosition(21, false, new ListingProgress.InCommit(40), null),
                                OnChange.CHANGE_FEED,
                                30L)),
                Arguments.of(
                        "in-commit-by-time",
                        3,
                        ofStream(
                                new ScanPosition(
                                        21,
                                        false,
                                        new ListingProgress.ByEventTime(null, 1, 2, 3),
                                        null,
                                        ChangeSource.CHANGE_FILES),
                                OnChange.CHANGELOG,
                                null)),
                Arguments.of(
                        "before-its-time",
                        3,
                        ofStream(
                                new ScanPosition(22, false, new ListingProgress.NotStarted(), 99L),
                                OnChange.FAIL,
                                null)),
                Arguments.of("with-its-query", 4, withItsQuery(segment)));
    }

    /** It has each part that format 4 added. */
    private static EnumeratorState withItsQuery(LogSegment damaged) {
        PartitionColumn label =
                new PartitionColumn(Field.of("label", TypeKind.STRING), Primitive.of(TypeKind.STRING), true);
        LogSegment segment = new LogSegment(17, null, List.of())
                .replacing(new LogSegment.Replaced(damaged, new ReplayPosition(5, 100, 3)));
        return new EnumeratorState(
                new VersionBinding(
                        "table-id",
                        17,
                        null,
                        new ColumnBinding(Struct.of(), List.of(label), List.of(new FromPartition(0)))),
                new TableIdentity(17, "table-id", 4096L),
                new ScanPosition(
                        17,
                        true,
                        new ListingProgress.Replaying(segment, new ReplayPosition(2, 7, 9)),
                        null,
                        ChangeSource.SNAPSHOTS),
                List.of(),
                List.of(),
                List.of(),
                4,
                OnChange.CHANGELOG,
                null,
                new StoredQuery(
                        "s3://lake/orders", new FilterFingerprint(-5, "lessThan(g, 2)"), ZoneId.of("Asia/Tokyo")),
                17L,
                new Undelivered(17, 99L));
    }

    private static <T> void assertStored(String name, SimpleVersionedSerializer<T> serializer, T value)
            throws IOException {
        assertStored(name, serializer, value, 3);
    }

    private static <T> void assertStored(String name, SimpleVersionedSerializer<T> serializer, T value, int since)
            throws IOException {
        byte[] stored = null;
        for (int version = since; version <= serializer.getVersion(); version++) {
            stored = Files.readAllBytes(STORED.resolve(name + "-v" + version + ".bin"));
            assertThat(serializer.deserialize(version, stored)).isEqualTo(value);
        }
        assertThat(serializer.serialize(value))
                .as("other bytes need another version")
                .isEqualTo(stored);
    }

    @Test
    void everyStoredSplitOpens() throws IOException {
        assertStored("split", SPLITS, SPLIT);
    }

    @Test
    void everyStoredViewOfAVariantOpens() throws IOException {
        Struct row = Struct.of(
                Field.of("whole", TypeKind.VARIANT),
                Field.of("at", new Primitive(TypeKind.TIME, 3, 0)),
                Field.of("exactly", new Primitive(TypeKind.TIMESTAMP, 9, 0)));
        VariantProjection projection = new VariantProjection("r.v", VariantPath.parse("['a.b'][7]"), row);
        ColumnBinding binding = new ColumnBinding(
                Struct.of(Field.of("v", projection)), List.of(), List.of(new FromFile(List.of(0, 1))));

        assertStored("split-of-view", SPLITS, Scans.split(1, new VersionBinding("id", 2, null, binding), SLICES, 0));
    }

    @Test
    void everyStoredRuleOfAVariantOpens() throws IOException {
        List<Field> columns = Stream.of("LOSSLESS_VIEW", "CAST", "TRY_CAST")
                .map(kind -> Field.of(
                        "v",
                        new VariantProjection(
                                "v",
                                VariantPath.parse(".a"),
                                Primitive.of(TypeKind.DATE),
                                new VariantRules(VariantRules.Kind.valueOf(kind), ZoneId.of("Asia/Tokyo")))))
                .toList();
        ColumnBinding binding = new ColumnBinding(new Struct(columns), List.of(), List.of());

        assertStored(
                "split-of-rules", SPLITS, Scans.split(1, new VersionBinding("id", 2, null, binding), SLICES, 0), 4);
    }

    @Test
    void everyStoredCountOpens() throws IOException {
        ColumnBinding binding = new ColumnBinding(Struct.of(), List.of(), List.of(new ColumnBinding.RowCount()));
        ScanFile file = new ScanFile(
                "f",
                900,
                43,
                List.of(),
                null,
                null,
                null,
                new FileSummary(5_000_000_000L, List.of()),
                FileChange.NONE,
                null,
                EventTimeSpec.UNKNOWN);

        assertStored(
                "split-of-count",
                SPLITS,
                Scans.split(1, new VersionBinding("id", 2, null, binding), List.of(new FileSlice(file, 0, 0)), 0));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("enumeratorStates")
    void everyStoredEnumeratorStateOpens(String name, int since, EnumeratorState state) throws IOException {
        assertStored("enumerator-" + name, ENUMERATOR, state, since);
    }

    @Test
    void everyStoredSplitOfChangesOpens() throws IOException {
        assertStored("split-of-changes", SPLITS, Scans.split(3, FEED, CHANGES, 9));
        assertStored("receipt", SPLITS, DeltaSourceSplit.receipt(-1));
    }

    @Test
    void everyStoredSplitOfSeveralCommitsOrOfAggregatesOpens() throws IOException {
        ScanFile summarized = new ScanFile(
                "f",
                9,
                4,
                List.of(),
                null,
                null,
                null,
                new FileSummary(7, List.of(new Constant.OfLong(-1), Constant.NULL)),
                FileChange.INSERT,
                null,
                0);
        List<PlannedSlice> slices = List.of(
                new PlannedSlice(FEED, CHANGES.get(0)),
                new PlannedSlice(
                        new VersionBinding("table-id", 22, 7L, FEED.binding()), new FileSlice(summarized, 0, 0)));

        assertStored("split-of-commits", SPLITS, new DeltaSourceSplit(3, slices, 9), 4);
    }

    @Test
    void theStoredNamesOfModesAndChangesStay() {
        assertThat(OnChange.values())
                .extracting(Enum::name)
                .contains("FAIL", "IGNORE_DELETES", "SKIP_COMMIT", "RE_EMIT", "CHANGELOG", "DIFF", "CHANGE_FEED");
        assertThat(FileChange.values()).extracting(Enum::name).contains("NONE", "INSERT", "DELETE", "RECORDED");
        assertThat(ChangeSource.values()).extracting(Enum::name).contains("ACTIONS", "CHANGE_FILES", "SNAPSHOTS");
    }

    @Test
    void aLongInlineVectorSurvives() throws IOException {
        DeletionVector vector = new DeletionVector("i", "0".repeat(100_000), null, 80_000, 1);
        DeltaSourceSplit split = Scans.split(
                0,
                SNAPSHOT,
                List.of(FileSlice.whole(new ScanFile(
                        "f", 1, 0, List.of(), vector, null, null, null, FileChange.NONE, null, EventTimeSpec.UNKNOWN))),
                0);

        assertThat(SPLITS.deserialize(SPLITS.getVersion(), SPLITS.serialize(split)))
                .isEqualTo(split);
    }

    @Test
    void stateFromALaterConnectorIsRefused() {
        assertThatThrownBy(() -> SPLITS.deserialize(99, SPLITS.serialize(SPLIT)))
                .hasMessageContaining("format version 99");
    }

    @Test
    void cutStateIsRefused() throws IOException {
        byte[] bytes = SPLITS.serialize(SPLIT);
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> SPLITS.deserialize(SPLITS.getVersion(), cut))
                    .hasMessageContaining("is damaged");
        }
    }
}
