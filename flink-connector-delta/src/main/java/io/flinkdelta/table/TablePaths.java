package io.flinkdelta.table;

import io.flinkdelta.model.Secrets;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.table.api.ValidationException;

/** Turns a path option into a location, and words the failures to reach it. */
final class TablePaths {
    private TablePaths() {}

    static Location locate(Setting<String> path) {
        try {
            return Location.of(path.value());
        } catch (IOException | IllegalArgumentException e) {
            throw new ValidationException("The option %s is not a path that Flink can open: %s"
                    .formatted(path, Secrets.hide(String.valueOf(e.getMessage()))));
        }
    }

    static UncheckedIOException logFailure(Location table, IOException cause) {
        return new UncheckedIOException(
                "Reading the log of the Delta table at %s failed. Check that the storage is reachable and readable."
                        .formatted(table),
                cause);
    }
}
