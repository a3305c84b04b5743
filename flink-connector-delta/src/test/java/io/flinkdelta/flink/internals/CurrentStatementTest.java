package io.flinkdelta.flink.internals;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One statement reads one version of a table that is being written, and the next statement reads a newer one. */
@ExtendWith(SharedCluster.class)
@Tag("flink-internals")
class CurrentStatementTest {
    @TempDir
    Path folder;

    private TestTable table;
    private long version;

    /** Each version adds its number as an id. */
    @BeforeEach
    void createTable() throws IOException {
        table = TestTable.create(folder.resolve("t"));
        commit();
    }

    private synchronized void commit() {
        try {
            version++;
            table.commit(table.addIds("f" + version, version, version + 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Flink specializes it when it generates code, which is between the translations of two scans. */
    public static final class Committing extends ScalarFunction implements SpecializedFunction {
        private static final long serialVersionUID = 1L;
        private static volatile Runnable writer = () -> {};

        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            writer.run();
            return this;
        }

        public Long eval(Long id) {
            return id;
        }
    }

    private Sql session(Sql sql) throws IOException {
        Committing.writer = this::commit;
        sql.session().createTemporarySystemFunction("committing", Committing.class);
        Path link = Files.createSymbolicLink(folder.resolve("link"), table.root());
        return sql.declare(table.root(), "id BIGINT, now AS PROCTIME()", "scan.mode=bounded")
                .catalog(folder)
                .run(
                        "CREATE TABLE copied (v BIGINT METADATA FROM 'commit-version' VIRTUAL) WITH ('log.checksum.enabled' = 'false') LIKE t",
                        "CREATE TABLE linked WITH ('path' = 'file://%s/') LIKE t".formatted(link),
                        "CREATE TABLE sink (id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '%s')"
                                .formatted(folder.resolve("sink")));
    }

    @Test
    void everyKindOfReferenceReadsTheSameVersion() throws IOException {
        Sql sql = session(Sql.batch());
        Table union = sql.session().sqlQuery("SELECT MAX(committing(id)) FROM t");
        for (String other : List.of(
                "SELECT MAX(committing(id)) FROM t /*+ OPTIONS('scan.parallelism' = '1') */",
                "SELECT MAX(committing(id)) FROM t /*+ OPTIONS('scan.starting-version' = '1') */",
                "SELECT MAX(committing(id)) FROM copied",
                "SELECT MAX(committing(id)) FROM linked",
                "SELECT MAX(committing(id)) FROM lake.`default`.t",
                "SELECT committing(version) FROM lake.`default`.`t$details`",
                "SELECT MAX(d.v) FROM t p JOIN copied FOR SYSTEM_TIME AS OF p.now d ON p.id = d.id")) {
            commit();
            union = union.unionAll(sql.session().sqlQuery(other));
        }
        commit();
        long atStart = version;

        List<String> versions = Sql.text(union.execute());

        assertThat(version).isGreaterThan(atStart + 4);
        assertThat(versions).hasSize(8).containsOnly(versions.get(0));
        assertThat(Long.parseLong(versions.get(0))).isGreaterThanOrEqualTo(atStart);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void soDoesAStatementSetOrItsCompiledPlan(boolean isCompiled) throws Exception {
        Sql sql = session(Sql.streaming());
        StatementSet inserts = sql.session().createStatementSet();
        inserts.addInsertSql("INSERT INTO sink SELECT committing(id) FROM t");
        commit();
        inserts.addInsertSql("INSERT INTO sink SELECT -committing(id) FROM copied");

        (isCompiled
                        ? sql.session()
                                .executePlan(PlanReference.fromJsonString(
                                        inserts.compilePlan().asJsonString()))
                        : inserts.execute())
                .await();

        assertThat(sql.query("SELECT id FROM sink").stream()
                        .mapToLong(Long::parseLong)
                        .summaryStatistics())
                .matches(ids -> ids.getMax() >= 2 && ids.getSum() == 0);
    }

    @Test
    void aLaterStatementReadsTheNewestVersionUnlessItAsksForAnother() throws IOException {
        Sql sql = session(Sql.batch());
        Table newest = sql.session()
                .sqlQuery("SELECT MAX(id) FROM t UNION ALL SELECT MAX(version) FROM lake.`default`.`t$history`"
                        + " UNION ALL SELECT -MAX(id) FROM t /*+ OPTIONS('scan.version' = '1') */");
        assertThat(Sql.text(newest.execute())).containsExactlyInAnyOrder("1", "1", "-1");

        commit();

        assertThat(Sql.text(newest.execute())).containsExactlyInAnyOrder("2", "2", "-1");
    }
}
