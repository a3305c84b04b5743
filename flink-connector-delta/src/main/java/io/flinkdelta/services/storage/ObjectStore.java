package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * One object store, with one set of credentials. Each method makes one attempt, and {@link ObjectStoreFileIO} repeats
 * it. An error that the store sends is a {@link ServiceException}.
 */
@Internal
public interface ObjectStore {
    /**
     * One page of a listing. Names are relative to the folder, and the object that marks the folder has an empty name.
     *
     * @param nextPage empty on the last page
     */
    record Page(List<FileInfo> files, List<String> folders, String nextPage) {}

    /** Returns null if there is no such object. */
    @Nullable FileInfo head(Location file) throws IOException;

    /**
     * Returns the bytes of a range, as far as the object has them. Returns null if it has none of them.
     *
     * @throws java.io.FileNotFoundException if there is no such object
     */
    @Nullable ObjectRange get(Location file, long from, int length) throws IOException;

    /**
     * Lists a folder.
     *
     * @param after the name to start at, which a store may ignore
     * @param page empty for the first page
     */
    Page list(Location folder, String after, String page) throws IOException;
}
