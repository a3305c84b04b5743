package io.flinkdelta.benchmark;

import java.io.IOException;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Reads the three layouts in turns. A shared machine's speed drifts by more than plain and shredded
 * differ, so they are timed side by side and not in forks of their own.
 */
@State(Scope.Thread)
public class FileToRows {
    /** How often a round reads each of the two fast layouts. */
    static final int TURNS = 4;

    @Param
    public Operation operation;

    private long expected;
    private Scan plain;
    private Scan shredded;
    private Scan unshredded;

    /** What each layout took in an iteration. JMH adds them up. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Nanos {
        public long rounds;
        public long plain;
        public long shredded;
        public long unshredded;

        @Setup(Level.Iteration)
        public void clear() {
            rounds = 0;
            plain = 0;
            shredded = 0;
            unshredded = 0;
        }
    }

    @Setup
    public void plan() throws IOException {
        plain = new Scan(Layout.PLAIN, operation);
        shredded = new Scan(Layout.SHREDDED, operation);
        unshredded = new Scan(Layout.UNSHREDDED, operation);
        expected = operation.expected();
    }

    @Benchmark
    public void round(Nanos nanos) throws IOException {
        for (int turn = 0; turn < TURNS; turn++) {
            // The layout that is read first finds the caches cold, so the two take turns at being first.
            boolean isPlainFirst = turn % 2 == (nanos.rounds & 1);
            long first = time(isPlainFirst ? plain : shredded);
            long second = time(isPlainFirst ? shredded : plain);
            nanos.plain += isPlainFirst ? first : second;
            nanos.shredded += isPlainFirst ? second : first;
        }
        nanos.unshredded += time(unshredded);
        nanos.rounds++;
    }

    private long time(Scan scan) throws IOException {
        long start = System.nanoTime();
        if (scan.read() != expected) {
            throw new IllegalStateException(operation + " gave a wrong sum");
        }
        return System.nanoTime() - start;
    }
}
