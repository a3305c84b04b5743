package io.flinkdelta.delta.scan.read;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.delta.table.FileErrors;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An error may advise restoring a file only if that file is damaged. */
class ErrorClassificationTest {

    @TempDir
    Path folder;

    private Path create(String column, Consumer<Group> filler) throws IOException {
        Path file = new ParquetRows(
                        MessageTypeParser.parseMessageType("message m { required " + column + "; }"),
                        builder -> builder.withDictionaryEncoding(false))
                .write(folder.resolve("data.parquet"), 1, (row, i) -> filler.accept(row));
        TestTable.create(folder).commit(TestTable.add("data.parquet", Files.size(file), "'partitionValues':{}"));
        return file;
    }

    private Path createSound() throws IOException {
        return create("int64 id", row -> row.add(0, 7L));
    }

    private static void change(Path file, Consumer<byte[]> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        change.accept(bytes);
        Files.write(file, bytes);
    }

    private void assertIsNotBlamed(String... words) {
        assertThatThrownBy(() -> Scans.ids(folder, 1))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll("data.parquet of version 1 cannot be read")
                .hasMessageContainingAll(words)
                .hasMessageNotContainingAny("backup", "estore", "damaged");
    }

    @Test
    void aColumnOfAnotherType() throws IOException {
        create("double id", row -> row.add(0, 1.5));

        assertIsNotBlamed("`id` is DOUBLE", "does not match the table's schema");
    }

    @Test
    void aValueThatTheTablesTypeDoesNotHold() throws IOException {
        create("int64 id (UINT_64)", row -> row.add(0, -1L));

        assertIsNotBlamed("in column `id`", "does not match the table's schema");
    }

    @Test
    void anEncryptedFile() throws IOException {
        change(createSound(), bytes -> bytes[bytes.length - 1] = 'E');

        assertIsNotBlamed("encrypted");
    }

    /** The page's header has one value and then the encoding PLAIN, as zigzag numbers. */
    @Test
    void aNewerEncoding() throws IOException {
        change(createSound(), bytes -> bytes[indexOf(bytes, "15021500") + 3] = 2 * 30);

        assertIsNotBlamed("unknown encoding", "Upgrade the connector");
    }

    /** The chunk's metadata has the column's path and then its codec. */
    @Test
    void aNewerCodec() throws IOException {
        change(createSound(), bytes -> bytes[indexOf(bytes, "180269641500") + 5] = 2 * 30);

        assertIsNotBlamed("unknown codec", "Upgrade the connector");
    }

    private static int indexOf(byte[] bytes, String hex) {
        return HexFormat.of().formatHex(bytes).indexOf(hex) / 2;
    }

    @Test
    void aZeroedPageIsDamage() throws IOException {
        change(createSound(), bytes -> Arrays.fill(bytes, 4, 30, (byte) 0));

        assertThatThrownBy(() -> Scans.ids(folder, 1))
                .hasMessageContainingAll("is unreadable", "a page header is damaged", "backup");
    }

    @Test
    void anUnexpectedExceptionIsTheConnectors() throws IOException {
        FileErrors errors =
                new FileErrors(Tables.open(folder), "the data file a", SliceReader.IF_MISSING, SliceReader.IF_DAMAGED);

        assertThatThrownBy(() -> errors.classify(new ArrayIndexOutOfBoundsException(7)))
                .isInstanceOf(DeltaReadException.class)
                .hasMessageContainingAll(
                        "The data file a", "ArrayIndexOutOfBoundsException", "bug of the connector", "Report it")
                .hasMessageNotContainingAny("backup", "estore", "unreadable");
    }
}
