package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes the table before the nth operation of a query, for every n. */
@Timeout(300)
@Tag("slow")
class RacesTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final long LAST = 6;
    private static final AtomicInteger RACES = new AtomicInteger();

    @TempDir
    Path folder;

    private boolean endsWithId;
    private Path before;
    private Path after;

    @AfterAll
    static void report() {
        System.out.println("Races run: " + RACES);
    }

    @BeforeEach
    void writeTable() throws IOException {
        before = write("before", "table-a", 100, 1_000_000);
        after = folder.resolve("after");
    }

    /** Writes a table that takes two steps to plan. All such tables have log files of the same sizes. */
    private Path write(String name, String id, long firstRow, long time) throws IOException {
        TestTable table = new TestTable(folder.resolve(name)).commit(TestTable.PROTOCOL, TestTable.metadata(id));
        for (long version = 1; version <= LAST; version++) {
            List<String> actions = new ArrayList<>();
            for (long row = firstRow + 10 * version; row < firstRow + 10 * version + (version == 5 ? 9 : 3); row++) {
                actions.add(table.addIds("f" + row, row, row + 1));
            }
            if (version == 3) {
                actions.add(TestTable.remove("f" + (firstRow + 10)));
            } else if (version == LAST && endsWithId) {
                actions.add(TestTable.metadata(id));
            }
            table.commit(actions.toArray(String[]::new));
        }
        for (long version = 0; version <= LAST; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(table.root(), version, "json"), FileTime.fromMillis(time + 1000 * version));
        }
        return table.root();
    }

    private void checkpointAt(long version) throws IOException {
        write("after", "table-a", 100, 1_000_000);
        KernelOracle.checkpoint(after, version);
    }

    @ParameterizedTest
    @EnumSource(names = {"NEWEST", "STREAM"})
    void aCheckpointChangesNothing(Query.Kind kind) throws Exception {
        checkpointAt(4);

        assertThat(race(kind, false)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"NEWEST", "STREAM"})
    void cleanupIsAnErrorWhereItTakesWhatIsNeeded(Query.Kind kind) throws Exception {
        checkpointAt(4);
        for (long version = 0; version < 4; version++) {
            Files.delete(Tables.logFile(after, version, "json"));
        }

        assertThat(race(kind, false))
                .isNotEmpty()
                .allMatch(error -> error.matches(".*([Ll]og cleanup|the log is gone|no _delta_log).*"));
    }

    @Test
    void vacuumDoesNotMatterToTheNewestVersionAndEndsABackfill() throws Exception {
        Files.delete(write("after", "table-a", 100, 1_000_000).resolve("f110"));

        assertThat(race(Query.Kind.NEWEST, false)).isEmpty();
        assertThat(race(Query.Kind.STREAM, false))
                .isNotEmpty()
                .allMatch(error -> error.matches(".*f110 of version.*VACUUM.*"));
    }

    /** A replay checks the first id that it meets: in the newest commit, or only in the oldest. */
    @ParameterizedTest
    @CsvSource({"NEWEST, true", "NEWEST, false", "STREAM, false"})
    void aTableIsNeverMixedWithItsReplacement(Query.Kind kind, boolean idIsInNewest) throws Exception {
        endsWithId = idIsInNewest;
        before = write("first", "table-a", 100, 1_000_000);
        write("after", "table-b", 200, 2_000_000);
        // The old data files stay, so only the log shows that the table was replaced.
        try (Stream<Path> files = Files.list(before)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.copy(file, after.resolve(file.getFileName()));
            }
        }

        assertThat(race(kind, true))
                .isNotEmpty()
                .allMatch(error -> error.matches(".*(created again|has been rewritten).*"));
    }

    /** Returns the errors. A query gives all of one table's rows, or some of the first table's and then an error. */
    private Set<String> race(Query.Kind kind, boolean isReplaced) throws Exception {
        List<LocalJob.Emitted> old;
        int operations;
        try (FaultyStore store = new FaultyStore(before)) {
            old = new Query(kind, store, store.open(0, TIMEOUT), LAST)
                    .run(Assertions::fail)
                    .rows();
            operations = store.operations();
        }
        Map<List<Object>, Long> replacement = isReplaced ? KernelOracle.counts(after, LAST) : null;
        Set<String> errors = ConcurrentHashMap.newKeySet();

        EveryOperation.of(operations, operation -> {
            try (FaultyStore store = new FaultyStore(before)) {
                store.follow((number, unused) -> {
                    if (number >= operation) {
                        RACES.addAndGet(number == operation ? 1 : 0);
                        store.become(after);
                    }
                    return FaultyStore.Fault.NONE;
                });
                Query query = new Query(kind, store, store.open(0, TIMEOUT), LAST);
                try {
                    if (!query.run(() -> {}).net().equals(replacement)) {
                        assertThat(query.rows()).containsExactlyInAnyOrderElementsOf(old);
                    }
                } catch (DeltaReadException e) {
                    errors.add(e.problem());
                    assertThat(query.rows()).doesNotHaveDuplicates().allMatch(old::contains);
                }
            }
        });
        return errors;
    }
}
