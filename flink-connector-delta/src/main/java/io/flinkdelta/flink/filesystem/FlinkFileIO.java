package io.flinkdelta.flink.filesystem;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.jspecify.annotations.Nullable;

/** Reads through Flink's file systems, with the plugins and the credentials of the cluster's configuration. */
@Internal
public record FlinkFileIO(RequestRunner requests) implements FileIO {
    /** Flink lists a folder in one call, which takes thousands of requests for a long log. */
    private static final int LISTING_TIMEOUT_FACTOR = 12;

    /**
     * A scheme means the same in any letter case, but Flink knows only lower case. A single letter is a Windows drive.
     */
    private static final Pattern SCHEME = Pattern.compile("^[a-zA-Z][a-zA-Z0-9+.-]+:/");

    /** The runner's timeout applies to each remote request, in case the file system's own timeouts never expire. */
    public FlinkFileIO {
        requests = requests.withPermanent(AccessDeniedException.class)
                .withPermanent(UnsupportedFileSystemSchemeException.class);
    }

    private RequestRunner listings() {
        return requests.withTimeout(requests.timeout().multipliedBy(LISTING_TIMEOUT_FACTOR));
    }

    /**
     * Resolves a URI or a local path as a user types it. As everywhere in Flink, the text is not percent-decoded.
     *
     * @throws IllegalArgumentException if the text is not a path
     */
    public static Location locate(String typed) throws IOException {
        // Flink would take the first folder of //a/b for a host.
        Path path = new Path(SCHEME.matcher(typed.replaceFirst("^/+", "/"))
                .replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT)));
        String authority = path.toUri().getAuthority();
        if (authority != null
                && !authority.contains("@")
                && !Secrets.withoutPasswords(typed).equals(typed)) {
            throw new IllegalArgumentException(
                    "its password has a slash. Put the credentials in Flink's configuration");
        }
        try {
            // A path on S3 may be read without a plugin, so Flink is not asked about it.
            URI qualified = Location.isS3Scheme(path.toUri().getScheme()) && authority != null
                    ? path.toUri()
                    : path.makeQualified(path.getFileSystem()).toUri();
            return Location.of(qualified.getScheme(), qualified.getAuthority(), qualified.getPath());
        } catch (IOException | RuntimeException e) {
            throw Location.withoutSecrets(path.toUri(), e);
        }
    }

    /** Fails unless Flink has a file system for the location. */
    public static void checkFileSystem(Location location) throws IOException {
        try {
            FileSystem.get(location.uri());
        } catch (IOException | RuntimeException e) {
            throw Location.withoutSecrets(location.uri(), e);
        }
    }

    @Override
    public @Nullable FileInfo status(Location file) throws IOException {
        return requests.run(file, () -> Optional.ofNullable(new FlinkFile(file).status()))
                .orElse(null);
    }

    @Override
    public boolean isFolder(Location location) throws IOException {
        return requests.run(location, new FlinkFile(location)::isFolder);
    }

    @Override
    public List<FileInfo> listFiles(Location folder, String after) throws IOException {
        return listings().run(folder, () -> new FlinkFile(folder).listFiles(after));
    }

    @Override
    public List<String> listFolders(Location folder) throws IOException {
        return listings().run(folder, new FlinkFile(folder)::listFolders);
    }

    @Override
    public InputStream openStream(Location file, long size) throws IOException {
        return new ResumingInputStream(requests, new FlinkFile(file), size);
    }

    @Override
    public InputFile openRanges(Location file, long size) {
        return new FlinkInputFile(requests, new FlinkFile(file), size);
    }
}
