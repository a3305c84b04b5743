package io.flinkdelta.delta.scan.plan;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.spill.SpillFile;
import io.flinkdelta.delta.scan.serde.SliceFormat;
import io.flinkdelta.delta.scan.serde.StateReader;
import io.flinkdelta.delta.scan.serde.StateWriter;
import io.flinkdelta.delta.scan.spec.PlannedSlice;
import io.flinkdelta.delta.scan.spec.VersionBinding;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Sorts planned files by their minimum event time, and then by their ordinal in the log. What does not fit the heap
 * goes to a temporary file in sorted runs, which are then merged. Add all files before taking any. Owned by one thread
 * at a time.
 */
final class EventTimeSorter implements Closeable {
    static final Comparator<Ranked> ORDER =
            (a, b) -> a.time != b.time ? Long.compare(a.time, b.time) : Long.compare(a.ordinal, b.ordinal);

    /** The merge holds one block of each run. */
    private static final int FILES_PER_BLOCK = 64;

    private static final String CONTENTS = "the order of files by event time";

    private final int filesInHeap;
    private final List<Ranked> unsorted = new ArrayList<>();
    private final PriorityQueue<Run> runs =
            new PriorityQueue<>(Comparator.comparing(run -> run.block.getFirst(), ORDER));

    /** A listing has one or two versions. Spilled files refer to them by index. */
    private final List<VersionBinding> versions = new ArrayList<>();

    private @Nullable SpillFile spilled;

    record Ranked(long time, long ordinal, FileListing.Entry entry) {}

    /** A sorted run: its next files, and the range of the temporary file that has the rest. */
    private static final class Run {
        final Deque<Ranked> block = new ArrayDeque<>();
        long position;
        long end;
    }

    EventTimeSorter(int filesInHeap) {
        this.filesInHeap = filesInHeap;
    }

    void add(Ranked file) throws IOException {
        if (unsorted.size() == filesInHeap) {
            spill();
        }
        unsorted.add(file);
    }

    /** Returns null after the last file. */
    @Nullable Ranked poll() throws IOException {
        if (!unsorted.isEmpty()) {
            Run last = new Run();
            unsorted.sort(ORDER);
            last.block.addAll(unsorted);
            unsorted.clear();
            runs.add(last);
        }
        Run first = runs.poll();
        if (first == null) {
            return null;
        }
        Ranked file = first.block.removeFirst();
        enqueue(first);
        return file;
    }

    private void enqueue(Run run) throws IOException {
        if (run.block.isEmpty() && run.position < run.end) {
            SpillFile file = requireNonNull(spilled);
            int length = file.read(run.position, Integer.BYTES).getInt();
            byte[] block = file.read(run.position + Integer.BYTES, length).array();
            run.block.addAll(StateReader.readAll(CONTENTS, StateWriter.VERSION, block, in -> in.readList(this::read)));
            run.position += Integer.BYTES + length;
        }
        if (!run.block.isEmpty()) {
            runs.add(run);
        }
    }

    private void spill() throws IOException {
        spilled = spilled != null ? spilled : new SpillFile(CONTENTS);
        unsorted.sort(ORDER);
        Run run = new Run();
        run.position = spilled.size();
        StateWriter out = new StateWriter();
        for (int first = 0; first < unsorted.size(); first += FILES_PER_BLOCK) {
            out.clear();
            out.writeInt(0);
            out.writeList(unsorted.subList(first, Math.min(first + FILES_PER_BLOCK, unsorted.size())), this::write);
            spilled.append(
                    ByteBuffer.wrap(out.getSharedBuffer(), 0, out.length()).putInt(0, out.length() - Integer.BYTES));
        }
        run.end = spilled.size();
        unsorted.clear();
        enqueue(run);
    }

    private void write(StateWriter out, Ranked file) throws IOException {
        PlannedSlice planned = requireNonNull(file.entry().planned());
        if (!versions.contains(planned.version())) {
            versions.add(planned.version());
        }
        out.writeLong(file.ordinal());
        out.writeInt(versions.indexOf(planned.version()));
        SliceFormat.write(out, planned.slice());
        out.writeBoolean(file.entry().pruningResult() == FilePruningResult.COUNTED);
        out.writeLong(file.entry().guaranteedRows());
    }

    private Ranked read(StateReader in) throws IOException {
        long ordinal = in.readLong();
        PlannedSlice planned = new PlannedSlice(versions.get(in.readInt()), SliceFormat.read(in));
        FilePruningResult result = in.readBoolean() ? FilePruningResult.COUNTED : FilePruningResult.READ;
        return new Ranked(
                planned.slice().file().minEventTime(), ordinal, new FileListing.Entry(result, planned, in.readLong()));
    }

    @Override
    public void close() {
        if (spilled != null) {
            spilled.close();
        }
    }
}
