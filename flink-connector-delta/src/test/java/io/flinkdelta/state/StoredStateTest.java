package io.flinkdelta.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LogSegment;
import io.flinkdelta.log.TableIdentity;
import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.MapOf;
import io.flinkdelta.model.ColumnType.Primitive;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.View;
import io.flinkdelta.model.Constant;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.Kind;
import io.flinkdelta.model.VariantPath;
import io.flinkdelta.plan.ChangeSource;
import io.flinkdelta.plan.Planned;
import io.flinkdelta.plan.Position;
import io.flinkdelta.plan.Progress;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromMetadata;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.PartitionColumn;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.Change;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.EventTime;
import io.flinkdelta.split.FilterIdentity;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.split.OnChange;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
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

    private static final BoundVersion SNAPSHOT = new BoundVersion(
            "table-id",
            17,
            1_700_000_000_000L,
            new Binding(
                    Struct.of(
                            new Field("größe", "col-1", 1, Primitive.decimal(38, 10), false),
                            Field.of(
                                    "r",
                                    Struct.of(Field.of(
                                            "m",
                                            new MapOf(
                                                    Primitive.of(Kind.STRING),
                                                    new ListOf(new Primitive(Kind.TIMESTAMP_NTZ, 3, 0), false),
                                                    true)))),
                            Field.of("_row-id", Kind.LONG)),
                    List.of(
                            new PartitionColumn(Field.of("day", Kind.DATE), Primitive.of(Kind.DATE)),
                            new PartitionColumn(Field.of("n", Kind.LONG), Primitive.of(Kind.SHORT)),
                            new PartitionColumn(Field.of("s", Kind.STRING), Primitive.of(Kind.STRING))),
                    List.of(
                            new FromFile(List.of(1, 0)),
                            new FromPartition(2),
                            new FromMetadata(MetadataColumn.ROW_ID, 2),
                            new FromMetadata(MetadataColumn.FILE_PATH, null))));

    private static final List<Slice> SLICES = List.of(
            new Slice(
                    new DataFile(
                            "a%20b/1.parquet",
                            5_000_000_000L,
                            42,
                            List.of(new Constant.OfInt(19_000), new Constant.OfLong(-5), Constant.utf8("é")),
                            new DeletionVector("u", "ab^-aqEH.-t@S}K{vb[*k^", 4, 40, 6),
                            100L,
                            3L,
                            null,
                            Change.NONE,
                            null,
                            EventTime.UNKNOWN),
                    128,
                    256),
            Slice.whole(new DataFile(
                    "2.parquet",
                    900,
                    43,
                    List.of(Constant.NULL, Constant.NULL, Constant.NULL),
                    null,
                    null,
                    null,
                    null,
                    Change.NONE,
                    null,
                    EventTime.UNKNOWN)));

    private static final BoundVersion FEED =
            new BoundVersion("table-id", 21, 6L, SNAPSHOT.binding().forChangeFiles());

    private static final List<Slice> CHANGES = Stream.of(Change.INSERT, Change.DELETE, Change.RECORDED)
            .map(change -> Slice.whole(new DataFile(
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

    private static final Split SPLIT = new Split(7, SNAPSHOT, SLICES, 12_345);

    private static final Progress REPLAYING = new Progress.Replaying(
            new LogSegment(
                    17,
                    new LogSegment.Checkpoint(
                            10, List.of(new LogSegment.Part("part-1", 11), new LogSegment.Part("part-2", 22))),
                    List.of(new LogSegment.Compaction(12, 15))),
            new Cursor(5, 4096, -77));

    private static EnumeratorState ofSnapshot(
            Progress progress, List<Slice> slices, List<Split> returned, long nextId) {
        List<Planned> planned =
                slices.stream().map(slice -> new Planned(SNAPSHOT, slice)).toList();
        return new EnumeratorState(
                SNAPSHOT,
                new TableIdentity(17, "table-id"),
                Position.ofSnapshot(17, progress),
                planned,
                returned,
                List.of(),
                nextId,
                null,
                null,
                null,
                17L);
    }

    /** Its files are of two commits, of which one has another binding. */
    private static EnumeratorState ofStream(Position position, OnChange onChange, Long impliedEnd) {
        List<Planned> planned = List.of(
                new Planned(new BoundVersion("table-id", 20, 5L, SNAPSHOT.binding()), CHANGES.get(0)),
                new Planned(FEED, CHANGES.get(1)),
                new Planned(FEED, CHANGES.get(2)));
        return new EnumeratorState(
                SNAPSHOT,
                new TableIdentity(21, "replaced"),
                position,
                planned,
                List.of(new Split(3, FEED, CHANGES, 9)),
                List.of(SPLIT),
                4,
                onChange,
                impliedEnd,
                null,
                null);
    }

    static Stream<Arguments> enumeratorStates() {
        LogSegment segment = ((Progress.Replaying) REPLAYING).segment();
        return Stream.of(
                Arguments.of("not-started", 3, ofSnapshot(new Progress.NotStarted(), List.of(), List.of(), 0)),
                Arguments.of("replaying", 3, ofSnapshot(REPLAYING, SLICES, List.of(SPLIT), 8)),
                Arguments.of("finished", 3, ofSnapshot(new Progress.Finished(), SLICES, List.of(), 9)),
                Arguments.of("by-time", 3, ofSnapshot(new Progress.ByTime(segment, -5, 6, 7), SLICES, List.of(), 9)),
                Arguments.of(
                        "in-commit",
                        3,
                        ofStream(new Position(21, false, new Progress.InCommit(40), null), OnChange.CHANGE_FEED, 30L)),
                Arguments.of(
                        "in-commit-by-time",
                        3,
                        ofStream(
                                new Position(
                                        21, false, new Progress.ByTime(null, 1, 2, 3), null, ChangeSource.CHANGE_FILES),
                                OnChange.CHANGELOG,
                                null)),
                Arguments.of(
                        "before-its-time",
                        3,
                        ofStream(new Position(22, false, new Progress.NotStarted(), 99L), OnChange.FAIL, null)),
                Arguments.of("with-its-query", 4, withItsQuery(segment)));
    }

    /** It has each part that format 4 added. */
    private static EnumeratorState withItsQuery(LogSegment damaged) {
        PartitionColumn label = new PartitionColumn(Field.of("label", Kind.STRING), Primitive.of(Kind.STRING), true);
        LogSegment segment =
                new LogSegment(17, null, List.of()).replacing(new LogSegment.Replaced(damaged, new Cursor(5, 100, 3)));
        return new EnumeratorState(
                new BoundVersion(
                        "table-id", 17, null, new Binding(Struct.of(), List.of(label), List.of(new FromPartition(0)))),
                new TableIdentity(17, "table-id", 4096L),
                new Position(
                        17, true, new Progress.Replaying(segment, new Cursor(2, 7, 9)), null, ChangeSource.SNAPSHOTS),
                List.of(),
                List.of(),
                List.of(),
                4,
                OnChange.CHANGELOG,
                null,
                new StoredQuery(new FilterIdentity(-5, "lessThan(g, 2)"), ZoneId.of("Asia/Tokyo")),
                17L);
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
                Field.of("whole", Kind.VARIANT),
                Field.of("at", new Primitive(Kind.TIME, 3, 0)),
                Field.of("exactly", new Primitive(Kind.TIMESTAMP, 9, 0)));
        View view = new View("r.v", VariantPath.parse("['a.b'][7]"), row);
        Binding binding = new Binding(Struct.of(Field.of("v", view)), List.of(), List.of(new FromFile(List.of(0, 1))));

        assertStored("split-of-view", SPLITS, new Split(1, new BoundVersion("id", 2, null, binding), SLICES, 0));
    }

    @Test
    void everyStoredCountOpens() throws IOException {
        Binding binding = new Binding(Struct.of(), List.of(), List.of(new Binding.RowCount()));
        DataFile file = new DataFile(
                "f", 900, 43, List.of(), null, null, null, 5_000_000_000L, Change.NONE, null, EventTime.UNKNOWN);

        assertStored(
                "split-of-count",
                SPLITS,
                new Split(1, new BoundVersion("id", 2, null, binding), List.of(new Slice(file, 0, 0)), 0));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("enumeratorStates")
    void everyStoredEnumeratorStateOpens(String name, int since, EnumeratorState state) throws IOException {
        assertStored("enumerator-" + name, ENUMERATOR, state, since);
    }

    @Test
    void everyStoredSplitOfChangesOpens() throws IOException {
        assertStored("split-of-changes", SPLITS, new Split(3, FEED, CHANGES, 9));
        assertStored("receipt", SPLITS, Split.receipt(-1, FEED));
    }

    @Test
    void theStoredNamesOfModesAndChangesStay() {
        assertThat(OnChange.values())
                .extracting(Enum::name)
                .contains("FAIL", "IGNORE_DELETES", "SKIP_COMMIT", "RE_EMIT", "CHANGELOG", "CHANGE_FEED");
        assertThat(Change.values()).extracting(Enum::name).contains("NONE", "INSERT", "DELETE", "RECORDED");
        assertThat(ChangeSource.values()).extracting(Enum::name).contains("ACTIONS", "CHANGE_FILES", "SNAPSHOTS");
    }

    @Test
    void aLongInlineVectorSurvives() throws IOException {
        DeletionVector vector = new DeletionVector("i", "0".repeat(100_000), null, 80_000, 1);
        Split split = new Split(
                0,
                SNAPSHOT,
                List.of(Slice.whole(new DataFile(
                        "f", 1, 0, List.of(), vector, null, null, null, Change.NONE, null, EventTime.UNKNOWN))),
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
