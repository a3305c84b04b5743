package io.flinkdelta.read;

import io.flinkdelta.convert.Mismatches;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.shredding.Faults;
import io.flinkdelta.variant.Value;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides about the values of one slice that a view cannot give. Deleted rows are never decoded. */
final class VariantFaults implements Faults {
    private final ReadContext context;
    private final String file;

    /** What the filter met in this batch. A ROW around its field meets that again, and must not count it twice. */
    private final Set<Place> filtered = new HashSet<>();

    private boolean isFiltering;

    private record Place(long row, String path) {}

    /** Takes the file as errors describe it. */
    VariantFaults(ReadContext context, String file) {
        this.context = context;
        this.file = file;
    }

    void beginFilter() {
        filtered.clear();
        isFiltering = true;
    }

    void endFilter() {
        isFiltering = false;
    }

    @Override
    public void mismatch(long row, String path, ColumnType declared, Value found) {
        if (isFiltering) {
            filtered.add(new Place(row, path));
        } else if (!filtered.isEmpty() && filtered.contains(new Place(row, path))) {
            return;
        }

        context.counters.mismatches().inc();
        if (context.spec.failsOnMismatch()) {
            throw error(
                    "Row %d of %s has %s. Declare a type that fits, or set 'variant.on-mismatch' to 'null'."
                            .formatted(row, file, Mismatches.describe(path, declared, found)),
                    null);
        }
    }

    @Override
    public void damaged(long row, String path, FormatException cause) {
        fail(row, path, "is unreadable", cause, "Delete or rewrite the row, or restore the file from a backup.");
    }

    @Override
    public void beyondLimit(long row, String path, LimitException cause) {
        fail(row, path, "cannot be read whole", cause, "Declare a ROW of the fields that you need.");
    }

    private void fail(long row, String path, String problem, RuntimeException cause, String remedy) {

        throw error(
                "The Variant `%s` in row %d of %s %s: %s. %s"
                        .formatted(path, row, file, problem, cause.getMessage(), remedy),
                cause);
    }

    private DeltaReadException error(String problem, @Nullable Throwable cause) {
        return new DeltaReadException(context.spec.table().toString(), problem, cause);
    }
}
