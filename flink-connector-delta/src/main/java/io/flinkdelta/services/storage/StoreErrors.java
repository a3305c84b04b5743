package io.flinkdelta.services.storage;

import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.Http;

/** Words the errors of object stores. */
final class StoreErrors {
    private StoreErrors() {}

    /** {@code reason} is what the store has said, and may be empty. */
    static String describe(Location target, int status, String reason) {
        String remedy = ServiceException.Kind.ofHttpStatus(status) == ServiceException.Kind.REFUSED
                ? "Check the endpoint and the region, and that the credentials are valid and may read and list this path."
                : "Try again later, or raise 'storage.max-retries' and 'storage.max-retry-duration'.";
        return "The store has answered a request for %s with %s. %s"
                .formatted(target, ("HTTP " + status + " " + Http.quote(reason)).strip(), remedy);
    }
}
