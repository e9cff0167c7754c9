package example.bank;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** A bank on Spring Boot, Tomcat with virtual threads, HikariCP and PostgreSQL. */
@SpringBootApplication
public class BankApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(BankApplication.class, arguments);
    }

    @Bean
    Filter servedBy() {
        return (request, response, chain) -> {
            ((HttpServletResponse) response)
                    .setHeader("Served-By", Thread.currentThread().toString());
            chain.doFilter(request, response);
        };
    }
}
