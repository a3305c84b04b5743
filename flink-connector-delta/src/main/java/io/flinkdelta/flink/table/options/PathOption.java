package io.flinkdelta.flink.table.options;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.flink.filesystem.FlinkFileIO;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.function.FunctionWithException;

/** Resolves the options that hold a path. */
@Internal
public final class PathOption {
    private PathOption() {}

    static Location locate(String quotedOption, String path) {
        if (path.startsWith("~")) {
            throw new ValidationException(
                    "The option %s starts with ~, which only a shell expands, and each machine of a cluster has its own home folder. Write the full path."
                            .formatted(quotedOption));
        } else if (path.matches("(?s)(.*/)?_delta_log(/.*)?")) {
            throw new ValidationException(
                    "The option %s leads into a table's log. Set it to the folder that holds _delta_log."
                            .formatted(quotedOption));
        }
        try {
            return FlinkFileIO.locate(path);
        } catch (IOException | IllegalArgumentException e) {
            throw new ValidationException("The option %s is not a path that Flink can open: %s"
                    .formatted(quotedOption, Secrets.redact(String.valueOf(e.getMessage()))));
        }
    }

    /** Returns a copy of a table's options in which the path is mapped, under each spelling that it has. */
    public static Map<String, String> replace(
            Map<String, String> typed, FunctionWithException<Location, Location, IOException> mapping)
            throws IOException {
        Map<String, String> replaced = new HashMap<>(typed);
        for (String key : DeltaOptions.spellings(DeltaOptions.PATH)) {
            String path = typed.get(key);
            // An empty path is left for the parser to report.
            if (path != null && !path.isBlank()) {
                replaced.put(
                        key,
                        mapping.apply(locate(OptionReader.quote(key, path), path.strip()))
                                .toPathString());
            }
        }
        return replaced;
    }
}
