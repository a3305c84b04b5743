package io.flinkdelta.model;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The {@code remove} action. */
@Internal
public record RemoveFile(String path, @Nullable DeletionVector deletionVector) implements Action {
    public RemoveFile {
        if (path.isEmpty()) {
            throw new FormatException("a remove action has no path");
        }
    }
}
