// Whether a body is dynamic and simulated in this step, once the alarms have spread.

fn is_awake(role: u32, alarm: u32) -> bool {
    return role == STIRRER || (role == SLEEPER && alarm > 0u);
}
