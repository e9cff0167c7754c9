package io.runnext.internal.diagnostics.http;

/** A request that is not served, with the status line's code and words, and a message for the client. */
final class Refusal extends Exception {
    final String status;

    Refusal(String status, String message) {
        super(message);
        this.status = status;
    }

    static Refusal badRequest(String message) {
        return new Refusal("400 Bad Request", message);
    }
}
