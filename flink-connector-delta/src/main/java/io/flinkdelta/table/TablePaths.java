package io.flinkdelta.table;

import io.flinkdelta.model.Secrets;
import io.flinkdelta.storage.Location;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;

/** Turns a path option into a location, and words the failures to reach it. */
@Internal
public final class TablePaths {
    private TablePaths() {}

    static Location locate(Setting<String> path) {
        try {
            return Location.of(path.value());
        } catch (IOException | IllegalArgumentException e) {
            throw new ValidationException("The option %s is not a path that Flink can open: %s"
                    .formatted(path, Secrets.hide(String.valueOf(e.getMessage()))));
        }
    }

    /** Text that is equal for all spellings of a folder, and ends in a slash. Local symbolic links are followed. */
    public static String canonical(Location folder) throws IOException {
        String path = folder.isLocal()
                ? "file:" + new File(folder.path()).getCanonicalPath().replace(File.separatorChar, '/')
                : folder.store() + folder.path();
        return path.endsWith("/") ? path : path + "/";
    }

    static UncheckedIOException logFailure(Location table, IOException cause) {
        return new UncheckedIOException(
                "Reading the log of the Delta table at %s failed. Check that the storage is reachable and readable."
                        .formatted(table),
                cause);
    }
}
