package io.flinkdelta.system.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.table.options.TableOptions;
import io.flinkdelta.testing.Await;
import io.flinkdelta.testing.FaultyStore;
import io.flinkdelta.testing.FaultyStore.Fault;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Tables;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lets the nth operation of a query on a real writer's table go wrong, for every n and in every way. */
@Timeout(300)
@Tag("slow")
class StorageFaultsTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final AtomicInteger INJECTED = new AtomicInteger();

    @TempDir
    Path folder;

    private Query.Kind kind;
    private long last;
    private List<LocalJob.Emitted> expected;

    @AfterAll
    static void report() {
        System.out.println("Storage faults injected: " + INJECTED);
    }

    @ParameterizedTest
    @CsvSource({
        "spark-checksum, NEWEST",
        "spark-checkpoint-v2, NEWEST",
        "pyarrow-multi-part-checkpoint, NEWEST",
        "spark-log-compaction, NEWEST",
        "spark-deletion-vectors, NEWEST",
        "spark-time-travel, BY_TIME",
        "spark-time-travel-in-commit, BY_TIME",
        "spark-changes-restore, STREAM",
        "spark-changes-restore-feed, STREAM"
    })
    void theRowsAreExact(String name, Query.Kind chosen) throws Exception {
        Tables.copy(name, folder);
        kind = chosen;
        last = new DeltaLog(Tables.open(folder)).newestVersion();
        int operations = runWithoutFaults(name);

        EveryOperation.of(operations, operation -> {
            for (Fault fault : List.of(Fault.FAIL, Fault.CRASH, Fault.CUT)) {
                assertThat(inject(fault, operation, false, TIMEOUT))
                        .as("failures after one %s", fault)
                        .isZero();
            }
            inject(Fault.STALL, operation, false, Duration.ofMillis(100));
            inject(Fault.FAIL, operation, true, TIMEOUT);
        });
    }

    private int runWithoutFaults(String name) throws IOException {
        try (FaultyStore store = new FaultyStore(folder)) {
            Query query = new Query(kind, store, store.open(3, TIMEOUT), last).run(Assertions::fail);
            expected = query.rows();
            assertThat(query.net()).isNotEmpty().isEqualTo(KernelOracle.counts(Tables.named(name), last));
            return store.operations();
        }
    }

    /** Returns how often the query failed. An outage lasts until the query fails. */
    private int inject(Fault fault, int operation, boolean isOutage, Duration timeout) throws Exception {
        try (FaultyStore store = new FaultyStore(folder)) {
            store.follow((number, unused) -> {
                INJECTED.addAndGet(number == operation ? 1 : 0);
                return number == operation || (isOutage && number > operation) ? fault : Fault.NONE;
            });

            Query query = new Query(kind, store, store.open(3, timeout), last)
                    .run(() -> store.follow((number, unused) -> Fault.NONE));

            assertThat(query.rows()).as("the rows after %s", fault).isEqualTo(expected);
            Await.until(() -> store.openStreams() == 0 && store.stalledThreads() == 0);
            return query.failures();
        }
    }

    @Test
    void anOutageTakesFourAttemptsAndIsNoFaultOfTheTable() throws IOException {
        try (FaultyStore store = new FaultyStore(folder).follow((number, operation) -> Fault.CRASH)) {
            assertThatThrownBy(() -> store.open(3, TIMEOUT).commits().findCommit(0))
                    .isExactlyInstanceOf(IOException.class)
                    .hasMessageContaining("crashed");
            assertThat(store.operations()).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 30 s, 1", "6, 30 s, 7", "6, 2 micros, 1"})
    void theOptionsLimitTheAttempts(String retries, String duration, int attempts) {
        try (FaultyStore store = new FaultyStore(folder).follow((number, operation) -> Fault.FAIL)) {
            Map<String, String> options = Map.of(
                    "path",
                    store.uri(),
                    "storage.max-retries",
                    retries,
                    "storage.retry-delay",
                    "1 micro",
                    "storage.max-retry-duration",
                    duration);
            DeltaTable table =
                    TableOptions.parse(options, List.of(), ZoneOffset.UTC).table();

            assertThatThrownBy(() -> table.commits().findCommit(0)).hasMessageContaining("Connection reset");
            assertThat(store.operations()).isEqualTo(attempts);
        }
    }

    @Test
    void aMissingFileIsNotAskedForAgain() throws IOException {
        try (FaultyStore store = new FaultyStore(folder)) {
            assertThatThrownBy(() -> Tables.IO.openStream(store.open().root().child("gone"), 1))
                    .isInstanceOf(FileNotFoundException.class);
            assertThat(store.operations()).isEqualTo(1);
        }
    }

    @Test
    void aLargeFileGoesOnWhereItsStreamBroke() throws Exception {
        byte[] bytes = new byte[1_000_000];
        new Random(1).nextBytes(bytes);
        Files.write(folder.resolve("large"), bytes);

        for (Fault fault : List.of(Fault.FAIL, Fault.CUT)) {
            EveryOperation.of(6, operation -> {
                try (FaultyStore store = new FaultyStore(folder)
                                .follow((number, unused) -> number == operation ? fault : Fault.NONE);
                        InputStream file = store.open(3, TIMEOUT)
                                .io()
                                .openStream(store.open().root().child("large"), bytes.length)) {
                    assertThat(file.readAllBytes()).isEqualTo(bytes);
                }
            });
        }
    }
}
