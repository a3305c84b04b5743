package io.flinkdelta.flink.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each query must give the same rows after every other Parquet column has been overwritten with zeros. */
@ExtendWith(SharedCluster.class)
class ViewPruningTest {
    private static final String COLUMNS = "id BIGINT, v ROW<seq BIGINT, kind STRING, usr ROW<id BIGINT, name STRING>,"
            + " body STRING, rare INT>, who STRING";

    @TempDir
    Path folder;

    /** Columns are named without their {@code v.}, and with T for {@code typed_value}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT t.v.kind FROM t                                           | T.kind.T
            SELECT who FROM t                                                | T.usr.T.name.T
            SELECT t.v.usr.id FROM t                                         | T.usr.T.id.T T.usr.T.id.value metadata
            SELECT t.v.rare FROM t                                           | value metadata
            SELECT t.v.body FROM t WHERE t.v.kind > 'a'                      | T.kind.T T.body.T
            SELECT t.v.body FROM t WHERE UPPER(t.v.kind) NOT LIKE '%?%'      | T.kind.T T.body.T
            SELECT t.v.body FROM t WHERE MOD(id, 2) = 0 AND who IS NOT NULL  | id T.usr.T.name.T T.body.T
            SELECT id FROM t                                                 | id
            """)
    void aQueryReadsOnlyTheseColumns(String query, String columns) throws IOException {
        Tables.copy("spark-variant-pruning", folder);
        String[] options = {"scan.version=1", "fields.who.source=v.usr.name"};
        List<String> expected = Sql.batch().declare(folder, COLUMNS, options).query(query);
        assertThat(expected).hasSizeGreaterThan(50).anyMatch(row -> !row.equals("null"));

        blankFilesBut(folder, columns);

        assertThat(Sql.batch().declare(folder, COLUMNS, options).query(query))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(Sql.streaming().declare(folder, COLUMNS, options).query(query))
                .containsExactlyInAnyOrderElementsOf(expected);
        Sql.batch()
                .declare(folder, COLUMNS, options)
                .assertFails("SELECT * FROM t")
                .contains("is unreadable");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    SELECT e.v.usr.name FROM `events@v1$typed` e                                          | T.usr.T.name.T
    SELECT id FROM `events@v1` WHERE variant_get(v, '$.kind', 'string') > 'a'             | id T.kind.T
    SELECT id FROM `events@v1` WHERE try_variant_get(v, '$.usr.name', 'string') <> '?'    | id T.usr.T.name.T
    """)
    void soDoesAQueryOfTheCatalog(String query, String columns) throws IOException {
        Path table = folder.resolve("events");
        Tables.copy("spark-variant-pruning", table);
        Sql sql = Sql.batch().catalog(folder).run("USE CATALOG lake");
        List<String> expected = sql.query(query);
        assertThat(expected).hasSizeGreaterThan(50).anyMatch(row -> !row.equals("null"));

        blankFilesBut(table, columns);

        assertThat(sql.query(query)).containsExactlyInAnyOrderElementsOf(expected);
        sql.assertFails("SELECT variant_get(v, '$.kind', 'string') FROM `events@v1`")
                .contains("is unreadable");
    }

    private static void blankFilesBut(Path table, String columns) throws IOException {
        try (Stream<Path> files = Files.list(table)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".parquet")).toList()) {
                blankAllBut(file, Set.of(columns.split(" ")));
            }
        }
    }

    private static void blankAllBut(Path file, Set<String> kept) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            for (BlockMetaData rowGroup : reader.getRowGroups()) {
                for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
                    String name = chunk.getPath()
                            .toDotString()
                            .replaceFirst("^v\\.", "")
                            .replace("typed_value", "T");
                    int start = (int) chunk.getStartingPos();
                    if (!kept.contains(name)) {
                        Arrays.fill(bytes, start, start + (int) chunk.getTotalSize(), (byte) 0);
                    }
                }
            }
        }
        Files.write(file, bytes);
    }
}
