package io.flinkdelta.format.variant.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.delta.scan.read.ReadContext;
import io.flinkdelta.delta.scan.read.ReadCounters;
import io.flinkdelta.delta.scan.read.RowBatch;
import io.flinkdelta.delta.scan.read.SliceReader;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.testing.DeletionVectors;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import io.flinkdelta.testing.VariantTable;
import io.flinkdelta.testing.VariantTable.RawRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.table.types.logical.RowType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.variant.Variant;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bytes that are corrupt, or that are small but would expand too far. */
@Timeout(60)
class DamageTest {
    private static final String KEY_A = "0101000161";
    private static final Variant SOUND = Documents.json("{'a': 1}");

    @TempDir
    Path folder;

    private static RawRow row(byte[] metadata, byte[] value) {
        return group -> group.append("metadata", Binary.fromConstantByteArray(metadata))
                .append("value", Binary.fromConstantByteArray(value));
    }

    private static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    private VariantTable secondRowIs(Object row) throws IOException {
        return VariantTable.create(folder).add(VariantTable.UNSHREDDED, List.of(SOUND, row));
    }

    private AbstractThrowableAssert<?, ?> assertFails(String declared) {
        return assertThatThrownBy(() -> Scans.column(folder, declared))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll(
                        folder.toString(), "Variant `v`", "row 1 of the data file 0.parquet of version 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0101000161 | ''                         | past the end
            0101000161 | 18 0102                    | past the end
            0101000161 | 40 ffffff7f 61             | past the end
            0101000161 | 3c ffffffff                | past the end
            0101000161 | 13 ffffff7f 00             | past the end
            0101000161 | 7e ffffff7f 00             | past the end
            0101000161 | 02 01 00 05 01 00          | past the end
            0101000161 | 02 01 00 00 09 00          | past the end
            0101000161 | 02 01 01 00 01 00          | a key that its metadata lacks
            0101000161 | 02 02 0000 000102 0000     | two fields of one name
            0101000161 | 02 01 00 00 01 54          | unknown type 21
            0101000161 | 02 01 00 00 06 20 27 01000000 | decimal of scale 39
            0101000161 | 44 ffffffffffffffff        | time of day of -1
            0101000961 | 02 01 00 00 01 00          | past the end
            01ff00     | 00                         | past the end
            c1         | 00                         | past the end
            020000     | 00                         | unknown version 2
            ''         | 00                         | metadata is empty
            """)
    void corruptBytesNameTheFileAndTheRow(String metadata, String value, String cause) throws IOException {
        secondRowIs(row(hex(metadata), hex(value)));

        for (String declared : List.of("VARIANT", "STRING", "MAP<STRING, STRING>")) {
            assertFails(declared)
                    .hasMessageContainingAll(
                            cause.startsWith("unknown") ? "Upgrade the connector" : "is unreadable", cause);
        }
    }

    @Test
    void aDeletedRowMayBeCorrupt() throws IOException {
        byte[] breaksHalfway = hex("03 02 00 02 03 0c07 54");
        VariantTable table = VariantTable.create(folder)
                .add(VariantTable.UNSHREDDED, List.of(row(hex(KEY_A), breaksHalfway), Documents.json("[1, 2]")));
        long size = Files.size(folder.resolve("0.parquet"));
        table.log()
                .commit(
                        TestTable.remove("0.parquet"),
                        TestTable.add("0.parquet", size, "'deletionVector':{" + DeletionVectors.inline(0) + "}"));

        assertThat(Scans.column(folder, "ARRAY<INT>")).containsExactly(List.of(1L, 2L));
    }

    /** Builds nested arrays around a null. All elements of an array begin at the same byte. */
    private static byte[] nested(int depth, int elements) {
        int header = 2 + (elements + 1) * Integer.BYTES;
        ByteBuffer bytes = ByteBuffer.allocate(depth * header + 1).order(ByteOrder.LITTLE_ENDIAN);
        for (int level = 0; level < depth; level++) {
            bytes.put((byte) 0x0F).put((byte) elements).position(bytes.position() + elements * Integer.BYTES);
            bytes.putInt(bytes.remaining() - Integer.BYTES);
        }
        return bytes.array();
    }

    @Test
    void theDeepestValueIsRead() throws IOException {
        secondRowIs(row(hex(KEY_A), nested(Limits.JSON_DEPTH, 1)));

        assertThat(Scans.column(folder, "STRING").get(1))
                .isEqualTo("[".repeat(Limits.JSON_DEPTH) + "null" + "]".repeat(Limits.JSON_DEPTH));
    }

    @ParameterizedTest
    @ValueSource(ints = {Limits.JSON_DEPTH + 1, 500_000})
    void aDeeperOneIsRefusedButCanBeViewed(int depth) throws IOException {
        secondRowIs(row(hex(KEY_A), nested(depth, 1)));

        assertFails("VARIANT").hasMessageContaining("nested over 1000 deep");
        assertFails("STRING").hasMessageContaining("nested over 1000 deep");
        assertThat(Scans.column(folder, "ARRAY<INT>").get(1)).isEqualTo(Collections.singletonList(null));
    }

    @Test
    void sharedBytesDoNotUnfold() throws IOException {
        secondRowIs(row(hex(KEY_A), nested(100, 2)));

        assertFails("VARIANT").hasMessageContaining("overlap");
        assertFails("STRING").hasMessageContaining("overlap");
    }

    @Test
    void norDoesOneLongKey() throws IOException {
        secondRowIs(Documents.encode(Collections.nCopies(50_000, Map.of("k".repeat(100_000), true))));

        assertFails("STRING").hasMessageContainingAll("cannot be read whole", "JSON text is longer than");
    }

    @Test
    void aValueTooLargeForFlinkCanBeReadInParts() throws IOException {
        secondRowIs(Documents.encode(Map.of("a", 2, "blob", "x".repeat(16 << 20))));

        assertFails("VARIANT").hasMessageContainingAll("Flink's VARIANT holds 16 MiB", "Declare a ROW");
        assertThat(Scans.column(folder, "ROW<a INT>")).containsExactly(List.of(1L), List.of(2L));
    }

    /** The file stores the value once, in its dictionary. */
    @Test
    void aLargeValueInEveryRowShortensTheBatches() throws IOException {
        Variant large = Documents.encode("x".repeat(100_000));
        VariantTable.create(folder).add(VariantTable.UNSHREDDED, Collections.nCopies(3000, large));
        ScanSpec spec = Scans.spec(folder, (RowType) Scans.type("ROW<v STRING>"), Map.of(), List.of(List.of(0)));

        List<Integer> sizes = new ArrayList<>();
        RowBatch batch =
                new RowBatch(spec.snapshot().binding(), spec.pushdowns().filter());
        ReadContext context =
                new ReadContext(spec, ReadCounters.register(UnregisteredMetricsGroup.createOperatorMetricGroup()));
        try (SliceReader reader =
                new SliceReader(context, spec.snapshot(), Scans.files(spec).get(0), 0)) {
            while (reader.read(batch)) {
                sizes.add(batch.size());
            }
        }

        assertThat(sizes).allMatch(rows -> rows <= 64);
        assertThat(sizes.stream().mapToInt(Integer::intValue).sum()).isEqualTo(3000);
    }

    /** What passes as a VARIANT must not make Flink fail afterwards. */
    @Test
    void anyChangedByteGivesAValueOrOurOwnError() {
        Variant sound = Documents.encode(Map.of(
                "a", List.of(1, new BigDecimal("2.50"), "text", Map.of("b", LocalTime.NOON)),
                "b", Map.of("c", new BigDecimal("1e30").setScale(2), "d", "x".repeat(70)),
                "e", new UUID(1, 2)));
        Random random = new Random(1);
        int refused = 0;
        for (int attempt = 0; attempt < 50_000; attempt++) {
            byte[][] parts = {Documents.bytes(sound.getMetadataBuffer()), Documents.bytes(sound.getValueBuffer())};
            for (int changes = random.nextInt(3); changes >= 0; changes--) {
                byte[] part = parts[Math.min(1, random.nextInt(5))];
                part[random.nextInt(part.length)] = (byte) (random.nextInt() >> random.nextInt(32));
            }
            Throwable failure = Assertions.catchThrowable(() -> readInEveryWay(parts[0], parts[1]));
            if (failure != null) {
                assertThat(failure).as("attempt %d", attempt).isInstanceOf(FormatException.class);
                refused++;
            }
        }
        assertThat(refused).isBetween(5_000, 45_000);
    }

    private static void readInEveryWay(byte[] metadata, byte[] bytes) {
        MetadataCursor keys = new MetadataCursor();
        keys.moveTo(metadata, 0, metadata.length);
        ValueCursor value = new ValueCursor(keys);
        value.decode(bytes, 0, bytes.length);
        assertThat(new VariantCanonicalizer().canonicalize(value).toJson()).isNotEmpty();
        new VariantJsonWriter().write(value);
        new PathFinder(VariantPath.parse(".a[3].b")).follow(value);
    }
}
