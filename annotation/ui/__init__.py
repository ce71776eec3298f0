"""What pages share: sign-in, routes, components and safe markup."""
