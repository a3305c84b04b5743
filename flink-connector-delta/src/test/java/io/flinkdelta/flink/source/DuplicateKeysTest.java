package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer inserts a key's new row, and deletes the old one in a later commit. */
@ExtendWith(SharedCluster.class)
class DuplicateKeysTest {
    private static final String COLUMNS = "id BIGINT PRIMARY KEY NOT ENFORCED, p STRING";

    @TempDir
    Path folder;

    private Sql declare(String columns) throws IOException {
        TestTable table = TestTable.create(folder, "p:string");
        String old = TestTable.add("a", table.writeIds("a", 0, 2), "'partitionValues':{'p':'old'}");
        table.commit(old)
                .commit(TestTable.add("b", table.writeIds("b", 1, 2), "'partitionValues':{'p':'new'}"))
                .commit(old.replace("'add'", "'remove'"));
        return Sql.streaming()
                .declare(folder, columns, "scan.on-change=changelog", "scan.version=1", "scan.ending-version=3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", ver BIGINT METADATA FROM 'commit-version' VIRTUAL"})
    void aKeyedSinkKeepsTheNewRowAndACountingOneIsRightToo(String version) throws IOException {
        List<Sql.Changed> changes = declare(COLUMNS + version).changes("SELECT * FROM t");
        List<Object> survivor = version.isEmpty() ? List.of(1L, "new") : List.of(1L, "new", 2L);

        Map<Object, List<Object>> sink = new HashMap<>();
        changes.forEach(change ->
                sink.compute(change.values().get(0), (key, before) -> change.adds() ? change.values() : null));
        assertThat(sink.values()).containsExactly(survivor);
        assertThat(Sql.Changed.fold(changes)).containsExactly(survivor);
    }
}
