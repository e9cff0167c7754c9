package io.runnext.internal.diagnostics.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/** The one answer on a connection. Its head is sent with the first byte of the body, which ends with the connection. */
final class Response extends OutputStream {
    private static final String OK = "200 OK";
    private static final String TEXT = "text/plain; charset=utf-8";

    private final OutputStream out;

    /** A trace is written by a thread of its own. */
    private volatile boolean begun;

    Response(OutputStream out) {
        this.out = out;
    }

    /** Users' names and frames go only into plain text. */
    void text(String text) throws IOException {
        send(OK, TEXT, text);
    }

    void page(String html) throws IOException {
        send(OK, "text/html; charset=utf-8", html);
    }

    void refuse(Refusal refusal) throws IOException {
        if (!begun) send(refusal.status, TEXT, refusal.getMessage() + "\n");
    }

    /** Writes part of a binary body. */
    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!begun) begin(OK, "application/octet-stream");
        out.write(bytes, offset, length);
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte});
    }

    private void send(String status, String type, String body) throws IOException {
        begin(status, type);
        out.write(body.getBytes(UTF_8));
    }

    /** X-Go-Pprof makes pprof show the text of an error. */
    private void begin(String status, String type) throws IOException {
        begun = true;
        out.write(("HTTP/1.1 " + status + "\r\nContent-Type: " + type + "\r\nX-Content-Type-Options: nosniff\r\n"
                        + "X-Go-Pprof: 1\r\nAllow: GET\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n")
                .getBytes(UTF_8));
    }
}
