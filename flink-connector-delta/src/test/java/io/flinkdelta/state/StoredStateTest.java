package io.flinkdelta.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.log.Cursor;
import io.flinkdelta.log.LogSegment;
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
import io.flinkdelta.plan.Progress;
import io.flinkdelta.split.Binding;
import io.flinkdelta.split.Binding.FromFile;
import io.flinkdelta.split.Binding.FromMetadata;
import io.flinkdelta.split.Binding.FromPartition;
import io.flinkdelta.split.Binding.PartitionColumn;
import io.flinkdelta.split.BoundVersion;
import io.flinkdelta.split.DataFile;
import io.flinkdelta.split.MetadataColumn;
import io.flinkdelta.split.Slice;
import io.flinkdelta.split.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
                            null),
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
                    null)));

    private static final Split SPLIT = new Split(7, SNAPSHOT, SLICES, 12_345);

    private static final Progress REPLAYING = new Progress.Replaying(
            new LogSegment(
                    17,
                    new LogSegment.Checkpoint(
                            10, List.of(new LogSegment.Part("part-1", 11), new LogSegment.Part("part-2", 22))),
                    List.of(new LogSegment.Compaction(12, 15))),
            new Cursor(5, 4096, -77));

    static Stream<Arguments> enumeratorStates() {
        return Stream.of(
                Arguments.of("not-started", EnumeratorState.initial(SNAPSHOT)),
                Arguments.of("replaying", new EnumeratorState(SNAPSHOT, REPLAYING, SLICES, List.of(SPLIT), 8)),
                Arguments.of("finished", new EnumeratorState(SNAPSHOT, new Progress.Finished(), SLICES, List.of(), 9)));
    }

    private static <T> void assertStored(String name, SimpleVersionedSerializer<T> serializer, T value)
            throws IOException {
        assertStored(name, serializer, value, 1);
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
        DataFile file = new DataFile("f", 900, 43, List.of(), null, null, null, 5_000_000_000L);

        assertStored(
                "split-of-count",
                SPLITS,
                new Split(1, new BoundVersion("id", 2, null, binding), List.of(new Slice(file, 0, 0)), 0),
                2);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("enumeratorStates")
    void everyStoredEnumeratorStateOpens(String name, EnumeratorState state) throws IOException {
        assertStored("enumerator-" + name, ENUMERATOR, state);
    }

    @Test
    void aLongInlineVectorSurvives() throws IOException {
        DeletionVector vector = new DeletionVector("i", "0".repeat(100_000), null, 80_000, 1);
        Split split = new Split(
                0, SNAPSHOT, List.of(Slice.whole(new DataFile("f", 1, 0, List.of(), vector, null, null, null))), 0);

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
