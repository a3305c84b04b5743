package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.InputFile;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.RequestRunner;
import io.flinkdelta.common.io.ServiceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/**
 * Reads object stores by ranges of known length. No connection stays in use between two requests, and each request takes
 * the credentials of its own time, so a file can be open for longer than they last.
 */
@Internal
public record ObjectStoreFileIO(ObjectStores stores, RequestRunner requests) implements FileIO {
    private <T> T request(Location target, FunctionWithException<ObjectStore, T, IOException> attempt)
            throws IOException {
        ObjectStore store = stores.storeOf(target);
        try {
            return requests.run(target, () -> attempt.apply(store));
        } catch (ServiceException e) {
            // Stores report an expired credential as 400, 401 or 403, and without a reason in the answer to a HEAD.
            ObjectStore renewed = e.kind() == ServiceException.Kind.REFUSED ? stores.renew(target, store) : null;
            if (renewed == null) {
                throw e;
            }
            return requests.run(target, () -> attempt.apply(renewed));
        }
    }

    @Override
    public @Nullable FileInfo status(Location file) throws IOException {
        return request(file, store -> Optional.ofNullable(store.head(file))).orElse(null);
    }

    @Override
    public boolean isFolder(Location location) throws IOException {
        String next = "";
        do {
            ObjectStore.Page page = list(location, "", next);
            if (!page.files().isEmpty() || !page.folders().isEmpty()) {
                return true;
            }
            next = page.nextPage();
        } while (!next.isEmpty());
        return location.path().equals("/");
    }

    @Override
    public List<FileInfo> listFiles(Location folder, String after) throws IOException {
        return listAll(folder, after, ObjectStore.Page::files).stream()
                .filter(file -> !file.name().isEmpty())
                .toList();
    }

    @Override
    public List<String> listFolders(Location folder) throws IOException {
        return listAll(folder, "", ObjectStore.Page::folders);
    }

    private <T> List<T> listAll(Location folder, String after, Function<ObjectStore.Page, List<T>> entries)
            throws IOException {
        List<T> all = new ArrayList<>();
        String next = "";
        do {
            ObjectStore.Page page = list(folder, after, next);
            all.addAll(entries.apply(page));
            next = page.nextPage();
        } while (!next.isEmpty());
        return all;
    }

    private ObjectStore.Page list(Location folder, String after, String page) throws IOException {
        return request(folder, store -> store.list(folder, after, page));
    }

    /** Returns the bytes of a range, as far as the file has them. */
    ObjectRange read(Location file, long from, int length) throws IOException {
        return request(file, store -> {
            ObjectRange range = store.get(file, from, length);
            if (range != null) {
                return range;
            }
            FileInfo status = store.head(file);
            if (status == null || status.size() > from) {
                throw new IOException("The file " + file + " has changed while it was read");
            }
            return new ObjectRange(new byte[0], status.size());
        });
    }

    @Override
    public InputStream openStream(Location file, long size) throws IOException {
        return new RangedInputStream(this, file, size);
    }

    @Override
    public InputFile openRanges(Location file, long size) {
        return new ObjectInputFile(this, file);
    }
}
