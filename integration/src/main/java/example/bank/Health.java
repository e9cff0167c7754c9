package example.bank;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A liveness check, which needs no database connection. */
@RestController
class Health {
    @GetMapping("/health")
    String health() {
        return "UP";
    }
}
