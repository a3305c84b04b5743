package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Reads paths on S3 with one {@link FileIO}, and all other paths with another. */
@Internal
public record RoutingFileIO(FileIO s3, FileIO others) implements FileIO {
    private FileIO of(Location location) {
        return location.isOnS3() ? s3 : others;
    }

    @Override
    public @Nullable FileInfo status(Location file) throws IOException {
        return of(file).status(file);
    }

    @Override
    public boolean isFolder(Location location) throws IOException {
        return of(location).isFolder(location);
    }

    @Override
    public List<FileInfo> listFiles(Location folder, String after) throws IOException {
        return of(folder).listFiles(folder, after);
    }

    @Override
    public List<String> listFolders(Location folder) throws IOException {
        return of(folder).listFolders(folder);
    }

    @Override
    public InputStream openStream(Location file, long size) throws IOException {
        return of(file).openStream(file, size);
    }

    @Override
    public InputFile openRanges(Location file, long size) {
        return of(file).openRanges(file, size);
    }
}
