package io.flinkdelta.common.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Reads the storage that holds a table. It travels in the job graph, and any thread may call it.
 *
 * <p>An implementation retries failed requests, and keeps credentials out of its errors. It throws
 * {@link FileNotFoundException} only for a file that is absent. If an outage passed for a missing commit, a query would
 * read a stale snapshot.
 */
@Internal
public interface FileIO extends Serializable {
    /** The size to pass to {@link #openStream} for a file whose content shows whether it is complete. */
    long UNKNOWN_SIZE = -1;

    /** Returns null if there is no such file. */
    @Nullable FileInfo status(Location file) throws IOException;

    boolean isFolder(Location location) throws IOException;

    /**
     * Lists the files in a folder. A missing folder has no files.
     *
     * @param after the name to start at. A store that cannot start at a name also returns the files before it
     */
    List<FileInfo> listFiles(Location folder, String after) throws IOException;

    /** Lists the names of a folder's subfolders. */
    List<String> listFolders(Location folder) throws IOException;

    /**
     * Opens a file to read from start to end. The stream throws {@link WrongSizeException} if the file has another
     * size.
     */
    InputStream openStream(Location file, long size) throws IOException;

    /**
     * Returns a reader of byte ranges, without making a request.
     *
     * @param size the file's size, or the end of the last range that will be read. It saves asking the store
     */
    InputFile openRanges(Location file, long size);
}
