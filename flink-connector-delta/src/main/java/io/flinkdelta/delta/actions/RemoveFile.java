package io.flinkdelta.delta.actions;

import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The {@code remove} action.
 *
 * @param file the fields that the action repeats from the file's add. Only the path and the deletion vector are
 *     reliable, and a missing size is 0
 */
@Internal
public record RemoveFile(AddFile file) implements Action {
    public String path() {
        return file.path();
    }

    public @Nullable DeletionVector deletionVector() {
        return file.deletionVector();
    }
}
